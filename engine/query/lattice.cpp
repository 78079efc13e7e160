#include "engine/query/lattice.hpp"

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

/// Directions of length one for the periodic edges, and for the others any that are normal to all the rest.
std::array<Vec3d, 3> complete_directions(const Lattice& lattice) {
  std::array<Vec3d, 3> directions;
  for (int axis = 0; axis < 3; ++axis) {
    if (lattice.is_periodic(axis)) directions[axis] = lattice.edge(axis) / length(lattice.edge(axis));
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (lattice.is_periodic(axis)) continue;
    const Vec3d a = directions[(axis + 1) % 3];
    const Vec3d b = directions[(axis + 2) % 3];
    Vec3d normal = cross(a, b);
    if (a == Vec3d() || b == Vec3d())
      normal = cross(a + b, std::abs((a + b).x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
    directions[axis] = normal / length(normal);
  }
  return directions;
}

}  // namespace

Lattice::Lattice(const std::array<Vec3d, 3>& edges, const std::array<bool, 3>& periodic) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!periodic[axis]) continue;
    const double size = length(edges[axis]);
    if (std::isnan(size) || size < 1e-100 || size > 1e100) {
      throw InputError(concatenated("edge ", axis, " of the box is periodic, but its length is ", size,
                                    "; it must be from 1e-100 to 1e100"));
    }
    edges_[axis] = edges[axis];
    periodic_[axis] = true;
  }
  if (!repeats()) return;

  const std::array<Vec3d, 3> directions = complete_directions(*this);
  const double volume = dot(directions[0], cross(directions[1], directions[2]));
  if (std::isnan(volume) || std::abs(volume) < 1e-6)
    throw InputError("the box is flat: its periodic edges lie along one line, or in one plane");
  for (int axis = 0; axis < 3; ++axis) {
    if (periodic[axis])
      duals_[axis] = cross(directions[(axis + 1) % 3], directions[(axis + 2) % 3]) / (volume * length(edges[axis]));
  }
}

Lattice::Lattice(const Box& box)
    : Lattice({box.along_edges({1, 0, 0}), box.along_edges({0, 1, 0}), box.along_edges({0, 0, 1})},
              {box.is_periodic(0), box.is_periodic(1), box.is_periodic(2)}) {}

Vec3d Lattice::fractions_within(double distance) const {
  return Vec3d{length(duals_[0]), length(duals_[1]), length(duals_[2])} * distance;
}

// A step along an edge brings the nearest image no nearer, so its projection on each edge is at most half the edge.
Vec3d Lattice::fractions_to_nearest_image() const {
  Vec3d most;
  for (int a = 0; a < 3; ++a) {
    for (int b = 0; b < 3; ++b) most[a] += std::abs(dot(duals_[a], duals_[b])) * dot(edges_[b], edges_[b]) / 2;
  }
  return most;
}

double Lattice::narrowest() const {
  const Vec3d most = fractions_within(1);
  return repeats() ? 1 / max(most.x, max(most.y, most.z)) : HUGE_VAL;
}

}  // namespace cellglass
