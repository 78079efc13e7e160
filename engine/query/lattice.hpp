// How space repeats: up to three edges, in any orientation.
#pragma once

#include "engine/space/box.hpp"

namespace cellglass {

/// A whole number of steps along each edge.
using Shift = Vector3<std::int32_t>;

class Lattice {
 public:
  /// Open space, which does not repeat.
  Lattice() = default;
  /// Only the periodic edges count. Throws InputError unless they are finite and independent.
  Lattice(const std::array<Vec3d, 3>& edges, const std::array<bool, 3>& periodic);
  /// Walls and open faces alike become open space.
  explicit Lattice(const Box& box);

  CELLGLASS_HD bool repeats() const { return is_periodic(0) || is_periodic(1) || is_periodic(2); }
  CELLGLASS_HD bool is_periodic(int axis) const { return periodic_[axis]; }
  /// Zero if it is not periodic.
  CELLGLASS_HD Vec3d edge(int axis) const { return edges_[axis]; }

  /// How many of each edge it takes to reach a point, leaving aside any part of it that no edge lies along.
  CELLGLASS_HD Vec3d fractions(Vec3d point) const {
    return {sum_of_products(point, duals_[0]), sum_of_products(point, duals_[1]), sum_of_products(point, duals_[2])};
  }
  /// The copy of the box that a point lies in.
  CELLGLASS_HD Shift copy_holding(Vec3d point) const {
    if (!repeats()) return {};
    const Vec3d f = fractions(point);
    return Vec3d{std::floor(f.x), std::floor(f.y), std::floor(f.z)}.as<std::int32_t>();
  }
  CELLGLASS_HD Vec3d along_edges(Vec3d steps) const {
    const auto along = [&](int k) { return sum_of_products(steps, {edges_[0][k], edges_[1][k], edges_[2][k]}); };
    return {along(0), along(1), along(2)};
  }
  CELLGLASS_HD Vec3d shifted(Vec3d point, Shift shift) const {
    return repeats() ? point + along_edges(shift.as<double>()) : point;
  }

  /// The most by which each fraction can change over a distance.
  Vec3d fractions_within(double distance) const;
  /// The most by which each fraction can differ between a point and the nearest image of another.
  Vec3d fractions_to_nearest_image() const;
  /// The least distance between opposite faces; infinite in open space.
  double narrowest() const;

  /// Rounded at each step, so that a CPU, a GPU and NumPy all get the same.
  CELLGLASS_HD static double sum_of_products(Vec3d a, Vec3d b) {
    return unfused_product(a.x, b.x) + unfused_product(a.y, b.y) + unfused_product(a.z, b.z);
  }

 private:
  Vec3d edges_[3], duals_[3];  ///< each dual is normal to the other edges, and its product with its own is one
  bool periodic_[3] = {};
};

}  // namespace cellglass
