// The region that particles live in, on the host and in float64.
#pragma once

#include <array>
#include <span>

#include "engine/core/vector.hpp"

namespace cellglass {

enum class Boundary : std::uint8_t { periodic, wall, open };

/// A parallelepiped in LAMMPS's form: its edges are (lx, 0, 0), (xy, ly, 0) and (xz, yz, lz).
/// Along an open axis it is only the stretch of space that positions can describe, and it follows the particles.
struct Box {
  Vec3d lengths{1, 1, 1};
  double xy = 0, xz = 0, yz = 0;
  Vec3d origin;
  std::array<Boundary, 3> boundaries{Boundary::open, Boundary::open, Boundary::open};
  int dimensions = 3;

  /// With lengths.z zero, the box is two-dimensional.
  static Box with(Boundary boundary, Vec3d lengths);
  static Box open(int dimensions);

  bool is_periodic(int axis) const { return axis < dimensions && boundaries[axis] == Boundary::periodic; }
  bool is_open(int axis) const { return axis < dimensions && boundaries[axis] == Boundary::open; }

  /// Between coordinates and shares of the edges, in which the box runs from 0 to 1.
  CELLGLASS_HD Vec3d fractions(Vec3d point) const {
    const Vec3d offset = point - origin;
    const double c = dimensions == 3 ? offset.z / lengths.z : 0;
    const double b = (offset.y - unfused_product(c, yz)) / lengths.y;
    return {(offset.x - unfused_product(b, xy) - unfused_product(c, xz)) / lengths.x, b, c};
  }
  Vec3d point_at(Vec3d fractions) const { return origin + along_edges(fractions); }
  Vec3d along_edges(Vec3d f) const {
    return {f.x * lengths.x + f.y * xy + f.z * xz, f.y * lengths.y + f.z * yz, f.z * lengths.z};
  }

  /// The distances between opposite faces, which a tilt makes shorter than the edges.
  Vec3d widths() const;
  /// Area in 2D.
  double volume() const;
  /// Half the narrowest periodic width: beyond it, a particle could meet two images of another.
  double largest_cutoff() const;

  /// These throw InputError.
  void check() const;
  void check_cutoff(double cutoff) const;
  /// It names the first particle that is not finite or lies beyond a wall, or beyond an open face if `fitted`.
  void check_points(std::span<const Vec3d> points, bool fitted = true) const;

  /// This box with each open axis fitted to the points, with `margin` and a `slack` share of their extent on each side.
  Box enclosing(std::span<const Vec3d> points, double margin, double slack = 0) const;
  /// The same shape with every length multiplied.
  Box scaled(double factor) const;

  bool operator==(const Box&) const = default;
};

}  // namespace cellglass
