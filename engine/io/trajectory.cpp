#include "engine/io/trajectory.hpp"

#include <algorithm>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

struct Format {
  std::string_view extension;
  std::unique_ptr<Trajectory> (*open)(const Path&, const ReadOptions&);
};

constexpr std::array formats{
    Format{".xyz", open_xyz},          Format{".extxyz", open_xyz},    Format{".lammpstrj", open_lammps_dump},
    Format{".dump", open_lammps_dump}, Format{".csv", open_delimited}, Format{".tsv", open_delimited},
    Format{".txt", open_delimited},    Format{".dat", open_delimited}, Format{".npy", open_npy},
    Format{".gro", open_gro},          Format{".pdb", open_pdb},       Format{".lmp", open_lammps_data},
    Format{".data", open_lammps_data}, Format{".dcd", open_dcd},       Format{".xtc", open_xtc}};

const Format* format_of(const Path& path) {
  Path name = lower_case(path.filename().string());
  if (name.extension() == ".gz") name = name.stem();
  const auto* found = std::ranges::find(formats, name.extension().string(), &Format::extension);
  return found == formats.end() ? nullptr : found;
}

Vec3d unit(Vec3d v) { return v / length(v); }

/// Gives each edge of no length a unit one, at right angles to the others.
void complete(Frame::Axes& edges) {
  for (int axis = 0; axis < 3; ++axis) {
    if (edges[axis] != Vec3d{}) continue;
    const Vec3d a = edges[(axis + 1) % 3];
    const Vec3d b = edges[(axis + 2) % 3];
    Vec3d fresh = cross(a, b);
    for (int k = 0; k < 3 && length(fresh) < 1e-6 * length(a + b) + 1e-300; ++k) {
      fresh = {};
      fresh[(axis + k) % 3] = std::max(length(a + b), 1.0);
      if (a + b != Vec3d{}) fresh -= unit(a + b) * dot(fresh, unit(a + b));
    }
    edges[axis] = unit(fresh);
  }
}

}  // namespace

void Frame::set_cell(Axes edges, Vec3d origin, std::array<bool, 3> periodic) {
  if (periodic == std::array<bool, 3>{}) return;
  for (int axis = 0; axis < 3; ++axis) {
    if (periodic[axis] && edges[axis] == Vec3d{}) throw InputError("a periodic edge of the box has no length");
  }
  complete(edges);
  const auto [a, b, c] = edges;
  const double volume = dot(cross(a, b), c);
  const bool has_volume = std::abs(volume) > 1e-9 * length(a) * length(b) * length(c);
  if (!has_volume) throw InputError("the box has no volume: its edges lie in one plane");

  const Vec3d up = unit(cross(a, b));
  axes = {unit(a), cross(up, unit(a)), volume > 0 ? up : -up};
  const auto turned = [&](Vec3d v) { return Vec3d{dot(v, axes[0]), dot(v, axes[1]), dot(v, axes[2])}; };
  for (Vec3d& point : points) point = turned(point);
  box = {.lengths = {turned(a).x, turned(b).y, turned(c).z},
         .xy = turned(b).x,
         .xz = turned(c).x,
         .yz = turned(c).y,
         .origin = turned(origin)};
  for (int axis = 0; axis < 3; ++axis) box.boundaries[axis] = periodic[axis] ? Boundary::periodic : Boundary::open;
  box.check();
}

bool Frame::is_flat() const {
  return std::ranges::all_of(points, [&](Vec3d point) { return point.z == points[0].z; });
}

void Frame::impose(const Box& other) {
  other.check();
  for (Vec3d& point : points) point = axes[0] * point.x + axes[1] * point.y + axes[2] * point.z;
  axes = Frame().axes;
  if (other.dimensions == 2 && !is_flat()) throw InputError("the box has two lengths, but the particles differ in z");
  box = other;
}

Frame Trajectory::read(std::size_t frame, const Progress& progress) {
  std::optional<Frame> found = try_read(frame, progress);
  if (!found) {
    const std::size_t count = frames(progress);
    throw InputError(
        count == 0 ? std::format("{}: it holds no particles", path_.string())
                   : std::format("{}: there is no frame {}; the frames are 0 to {}", path_.string(), frame, count - 1));
  }
  try {
    found->box.check_points(found->points, false);
  } catch (const InputError& error) {
    throw InputError(std::format("{}, frame {}: {}", path_.string(), frame, error.what()));
  }
  return std::move(*found);
}

bool is_particle_file(const Path& path) { return format_of(path) != nullptr; }

std::unique_ptr<Trajectory> open_trajectory(const Path& path, const ReadOptions& options) {
  check_readable(path);
  const Format* format = format_of(path);
  if (format == nullptr) {
    std::vector<std::string> known(formats.size());
    std::ranges::transform(formats, known.begin(), [](const Format& f) { return std::string(f.extension); });
    throw InputError(
        std::format("{}: its extension is not that of a particle file ({})", path.string(), joined(known)));
  }
  return format->open(path, options);
}

}  // namespace cellglass
