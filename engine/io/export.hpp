// Writing particles, trajectories and pairs for other programs. Particles are in id order, which is a file's own.
#pragma once

#include "engine/core/progress.hpp"
#include "engine/io/files.hpp"
#include "engine/physics/clock.hpp"
#include "engine/search/search.hpp"

namespace cellglass {

/// A host copy of what is exported, so that it can be written while the simulation goes on.
struct ExportedFrame {
  Box box;
  Clock clock;
  std::vector<Vec3d> points;
  std::vector<Packed> velocities;  ///< empty if nothing moves
  std::vector<Tally> tallies;

  /// Waits. A neighbour pass must have run.
  ExportedFrame(const Particles& particles, const Clock& now);
};

/// Extended XYZ, or CSV with a column for the frame. Nothing is at the path until commit().
class ParticleWriter {
 public:
  /// Throws InputError unless the extension is .xyz, .extxyz or .csv.
  ParticleWriter(const Path& path, Overwrite overwrite);

  void add(const ExportedFrame& frame, const Progress& progress = {});
  void commit() { file_.commit(); }

  const Path& path() const { return path_; }
  std::size_t frames() const { return frames_; }

 private:
  Path path_;
  bool is_csv_;
  AtomicFile file_;
  std::size_t frames_ = 0;
};

/// CSV with the columns i and j.
void write_pairs(const Path& path, std::span<const Pair> pairs, Overwrite overwrite, const Progress& progress = {});

}  // namespace cellglass
