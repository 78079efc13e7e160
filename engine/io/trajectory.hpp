// Particle files: one or more frames of points, read a frame at a time.
#pragma once

#include <optional>
#include <vector>

#include "engine/core/progress.hpp"
#include "engine/io/files.hpp"
#include "engine/space/box.hpp"
#include "engine/space/particle_data.hpp"

namespace cellglass {

/// What a file does not say about itself, or leaves in doubt. Whatever is empty is worked out from the file.
struct ReadOptions {
  std::string format;
  std::vector<std::string> columns;  ///< of x, y and perhaps z in a table: headings, or numbers from 1
  std::string atom_style;            ///< of a LAMMPS data file
  Path topology;                     ///< a file of the same particles, whose species and lasting columns they take
  std::vector<std::string> species;  ///< the only ones to keep

  bool operator==(const ReadOptions&) const = default;
};

struct Frame {
  using Axes = std::array<Vec3d, 3>;

  std::vector<Vec3d> points;
  Box box;  ///< open on every axis if the file has none
  std::string length_unit;
  std::vector<std::string> warnings;
  /// In the file's coordinates. They differ from x, y and z only if the file's cell had to be turned into a Box.
  Axes axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  ParticleData data;

  /// Sets the box from three edges in any orientation, and turns the points with it. Call it once, after the points.
  /// An edge that is not periodic may be zero.
  void set_cell(Axes edges, Vec3d origin, std::array<bool, 3> periodic);
  /// Replaces the box. Throws InputError if it is 2D and the points do not lie in one plane of z.
  void impose(const Box& other);
  bool is_flat() const;
  /// Keeps these particles, in this order.
  void select(std::span<const std::uint32_t> kept);
};

/// `progress` hears the share of the file that has been read. What it throws passes through, and harms nothing.
/// One thread uses a trajectory at a time.
class Trajectory {
 public:
  virtual ~Trajectory() = default;

  /// It may have to scan the whole file, once. A frame that is cut short or damaged counts, as the last.
  std::size_t frames(const Progress& progress = {}) { return count_frames(progress); }
  /// Frames count from 0. Throws InputError, naming the file, the place and the cause.
  Frame read(std::size_t frame, const Progress& progress = {});

  const Path& path() const { return path_; }

 protected:
  explicit Trajectory(Path path) : path_(std::move(path)) {}
  virtual std::size_t count_frames(const Progress& progress) = 0;
  /// Nothing if the file has fewer frames.
  virtual std::optional<Frame> try_read(std::size_t frame, const Progress& progress) = 0;

 private:
  Path path_;
};

/// Unless the options name a format, the file's name does. It reads no more than the first lines.
/// A path with a * in its name stands for a numbered series of files. Throws InputError if an option does not apply to
/// the format.
std::unique_ptr<Trajectory> open_trajectory(const Path& path, const ReadOptions& options = {});
bool is_particle_file(const Path& path);

/// Some of the formats that formats.cpp lists.
std::unique_ptr<Trajectory> open_xyz(const Path& path, const ReadOptions& options = {});
std::unique_ptr<Trajectory> open_lammps_dump(const Path& path, const ReadOptions& options = {});
std::unique_ptr<Trajectory> open_delimited(const Path& path, const ReadOptions& options = {});
std::unique_ptr<Trajectory> open_npy(const Path& path, const ReadOptions& options = {});
std::unique_ptr<Trajectory> open_gro(const Path& path, const ReadOptions& options = {});
std::unique_ptr<Trajectory> open_pdb(const Path& path, const ReadOptions& options = {});
std::unique_ptr<Trajectory> open_lammps_data(const Path& path, const ReadOptions& options = {});
std::unique_ptr<Trajectory> open_dcd(const Path& path, const ReadOptions& options = {});
std::unique_ptr<Trajectory> open_xtc(const Path& path, const ReadOptions& options = {});

}  // namespace cellglass
