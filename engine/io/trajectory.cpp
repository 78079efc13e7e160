#include "engine/io/trajectory.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "engine/core/errors.hpp"

namespace cellglass {
namespace {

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
  if (edges != Axes{}) data.cell = {edges, origin};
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
  data.axes = axes;
  if (axes != Frame().axes) {
    data.unturned = points;
    for (Vec3d& point : points) point = turned(point);
  }
  // A right angle that went through a cosine leaves a tilt of rounding error, which would rule out the tuned kernels.
  const auto tilt = [](double part, Vec3d edge) { return std::abs(part) < 1e-12 * length(edge) ? 0 : part; };
  box = {.lengths = {turned(a).x, turned(b).y, turned(c).z},
         .xy = tilt(turned(b).x, b),
         .xz = tilt(turned(c).x, c),
         .yz = tilt(turned(c).y, c),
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
  if (data.unturned.size() == points.size()) points = std::exchange(data.unturned, {});
  axes = data.axes = Frame().axes;
  data.cell.reset();
  if (other.dimensions == 2 && !is_flat()) throw InputError("the box has two lengths, but the particles differ in z");
  box = other;
}

void Frame::select(std::span<const std::uint32_t> kept) {
  select_particles(points, kept);
  data.select(kept);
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
  found->data.count = found->points.size();
  return std::move(*found);
}

}  // namespace cellglass
