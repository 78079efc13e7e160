// Reads a trajectory's frames on another thread, one at a time, so that it is never held whole.
#pragma once

#include "app/jobs/job.hpp"
#include "engine/io/scene.hpp"
#include "engine/io/trajectory.hpp"

namespace cellglass {

class Playback {
 public:
  /// It starts to count the frames.
  explicit Playback(FileSource source);

  /// Waits until nothing is being counted or read, or until `stops_waiting`, if there is one, says so.
  void wait(const std::function<bool()>& stops_waiting) const;

  /// Takes in the count if it is ready. It throws, once, whatever counting threw.
  void count();
  /// Zero until they have been counted.
  std::size_t frames() const { return frames_; }
  /// How far the counting has got.
  double share_counted() const { return counting_ ? counting_->status().share : 1; }

  /// Starts reading a frame, unless something else is being read.
  void prepare(std::size_t index);
  /// The frame if it is ready; if not, it starts or goes on reading it. It throws whatever reading threw.
  std::optional<Frame> take(std::size_t index);

 private:
  FileSource source_;
  std::unique_ptr<Trajectory> trajectory_;  ///< only ever used by the one job that is running
  std::size_t frames_ = 0, index_being_read_ = 0;
  std::unique_ptr<Job<std::size_t>> counting_;
  std::unique_ptr<Job<Frame>> reading_;
};

}  // namespace cellglass
