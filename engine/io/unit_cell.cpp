#include "engine/io/unit_cell.hpp"

#include <algorithm>
#include <numbers>

#include "engine/core/errors.hpp"

namespace cellglass {

Frame::Axes without_rounding_tilt(Frame::Axes edges, double tolerance) {
  for (Vec3d& edge : edges) {
    const double longest = std::max({std::abs(edge.x), std::abs(edge.y), std::abs(edge.z)});
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(edge[axis]) < tolerance * longest) edge[axis] = 0;
    }
  }
  return edges;
}

Frame::Axes edges_from_cosines(Vec3d lengths, Vec3d cosines) {
  if (lengths == Vec3d{}) return {};
  if (std::min({lengths.x, lengths.y, lengths.z}) < 0) throw InputError("an edge of the cell has a negative length");
  const double sin_gamma = std::sqrt(1 - cosines.z * cosines.z);
  const double lean = (cosines.x - cosines.y * cosines.z) / sin_gamma;
  const double height = std::sqrt(1 - cosines.y * cosines.y - lean * lean);
  if (!std::isfinite(height)) throw InputError("no cell has these three angles");
  return {Vec3d{lengths.x, 0, 0}, Vec3d{cosines.z, sin_gamma, 0} * lengths.y,
          Vec3d{cosines.y, lean, height} * lengths.z};
}

Frame::Axes edges_from_degrees(Vec3d lengths, Vec3d angles) {
  const Vec3d radians = angles * (std::numbers::pi / 180);
  return edges_from_cosines(lengths, {std::cos(radians.x), std::cos(radians.y), std::cos(radians.z)});
}

void set_molecular_cell(Frame& frame, const Frame::Axes& edges) {
  constexpr double float_rounding = 5e-7;  // four steps of a float
  frame.length_unit = "Å";
  frame.set_cell(without_rounding_tilt(edges, float_rounding), {},
                 {edges[0] != Vec3d{}, edges[1] != Vec3d{}, edges[2] != Vec3d{}});
}

}  // namespace cellglass
