#include "engine/analysis/edge_effect.hpp"

#include <numbers>

namespace cellglass {

// A step that covers a share s of an edge stays inside from a share 1 - s of the places along it. The product of that
// over the edges is averaged over directions. Only those near the plane of a thin slab stay inside it at all, so
// directions are taken by their rise from that plane, up to the steepest that fits.
double share_of_shell_inside(const Box& box, Vec3d filled, double radius) {
  const Vec3d widths = box.widths();
  int thinnest = -1;
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (box.is_periodic(axis)) continue;
    if (thinnest < 0 || widths[axis] * filled[axis] < widths[thinnest] * filled[thinnest]) thinnest = axis;
  }
  if (thinnest < 0) return 1;

  const auto edge = [&](int axis) {
    Vec3d shares;
    shares[axis % 3] = 1;
    return box.along_edges(shares);
  };
  const auto unit = [](Vec3d vector) { return vector / length(vector); };
  const bool flat = box.dimensions == 2;
  const Vec3d normal = unit(cross(edge(thinnest + 1), edge(thinnest + 2)));
  const Vec3d along = unit(edge(flat ? 1 - thinnest : thinnest + 1));
  Box at_origin = box;
  at_origin.origin = {};
  const auto covered = [&](Vec3d direction) {
    Vec3d shares = at_origin.fractions(direction * radius);
    for (int axis = 0; axis < 3; ++axis)
      shares[axis] = axis < box.dimensions && !box.is_periodic(axis) ? shares[axis] / filled[axis] : 0;
    return shares;
  };
  const Vec3d up = covered(normal);
  const Vec3d ahead = covered(along);
  const Vec3d aside = covered(cross(normal, along));

  // Directions are spread evenly in the sine of their rise on a sphere, and in the angle itself on a circle.
  constexpr int rises = 24;
  const int turns = flat ? 2 : 36;
  const double steepest = min(widths[thinnest] * filled[thinnest] / radius, 1.0);
  double sum = 0;
  for (int turn = 0; turn < turns; ++turn) {
    const double angle = 2 * std::numbers::pi * (turn + (flat ? 0 : 0.5)) / turns;
    const Vec3d level = ahead * std::cos(angle) + aside * std::sin(angle);
    for (int rise = 0; rise < rises; ++rise) {
      const double part = (rise + 0.5) / rises;
      const double sine = flat ? std::sin(part * std::asin(steepest)) : part * steepest;
      const Vec3d step = up * sine + level * std::sqrt(1 - sine * sine);
      sum += max(1 - std::abs(step.x), 0.0) * max(1 - std::abs(step.y), 0.0) * max(1 - std::abs(step.z), 0.0);
    }
  }
  return sum / (rises * turns) * (flat ? 2 * std::asin(steepest) / std::numbers::pi : steepest);
}

}  // namespace cellglass
