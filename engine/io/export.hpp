// Writing particles, trajectories and pairs for other programs. Particles are in id order, which is a file's own.
#pragma once

#include "engine/core/progress.hpp"
#include "engine/io/byte_writer.hpp"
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

  struct Column {
    std::string name;
    ScalarType scalar;
    int components;
    std::vector<double> values;
  };
  std::vector<Column> columns;  ///< every other that the model declares

  /// Waits. A neighbour pass must have run.
  ExportedFrame(const Particles& particles, const Clock& now);
};

/// Throws InputError unless the name ends in .xyz, .extxyz or .csv, with or without .gz.
void check_can_hold_particles(const Path& path);
/// Throws InputError if the name promises some format other than CSV or NumPy's.
void check_can_hold_pairs(const Path& path);

/// Extended XYZ, or CSV with a column for the frame. Nothing is at the path until commit().
class ParticleWriter {
 public:
  ParticleWriter(const Path& path, Overwrite overwrite);
  /// A stream gets extended XYZ.
  explicit ParticleWriter(ByteWriter file);

  void add(const ExportedFrame& frame, const Progress& progress = {});
  void commit() { file_.commit(); }

  const Path& path() const { return file_.path(); }
  std::size_t frames() const { return frames_; }

 private:
  ByteWriter file_;
  bool is_csv_;
  std::size_t frames_ = 0;
};

/// CSV with the columns i and j or, if the name says .npy, an array of 32-bit unsigned integers with a row for each
/// pair.
void write_pairs(ByteWriter file, std::span<const Pair> pairs, const Progress& progress = {});
void write_pairs(const Path& path, std::span<const Pair> pairs, Overwrite overwrite, const Progress& progress = {});

}  // namespace cellglass
