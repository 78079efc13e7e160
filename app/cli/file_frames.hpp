// Takes a simulation that only shows a particle file from one of its frames to another.
#pragma once

#include "engine/io/scene.hpp"
#include "engine/simulation.hpp"

namespace cellglass {

class FileFrames {
 public:
  /// It counts the frames.
  explicit FileFrames(FileSource source);

  std::size_t size() const { return frames_; }
  const FileSource& source() const { return source_; }
  void put_in(Recipe& recipe, std::size_t frame) const;
  /// It makes a new simulation if the number of particles has changed.
  void go_to(std::size_t frame, std::unique_ptr<Simulation>& simulation, const DeviceOptions& device);

 private:
  FileSource source_;
  std::unique_ptr<Trajectory> trajectory_;
  std::size_t frames_;
};

}  // namespace cellglass
