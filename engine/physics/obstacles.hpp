// Solid shapes, each known by its signed distance. Regions that particles start in use the same shapes.
#pragma once

#include "engine/core/vector.hpp"

namespace cellglass {

/// The nearest point of a surface, as seen from a particle.
struct Surface {
  float distance;  ///< negative inside the solid
  Vec3 normal;     ///< out of the solid
};

struct Shape {
  enum class Kind : std::uint8_t {
    box,
    sphere,
    funnel  ///< everything outside a double cone about the y axis: the glass of an hourglass
  };

  Kind kind = Kind::box;
  Vec3 centre;
  Vec3 half_size;    ///< of a box
  float radius = 0;  ///< of a sphere, or of a funnel's neck
  float slope = 1;   ///< of a funnel's sides: rise over run

  bool operator==(const Shape&) const = default;

  Shape scaled(float factor) const { return {kind, centre * factor, half_size * factor, radius * factor, slope}; }

  CELLGLASS_HD Surface nearest(Vec3 point, int dimensions) const {
    Vec3 offset = point - centre;
    if (dimensions == 2) offset.z = 0;
    switch (kind) {
      case Kind::box: return nearest_on_box(offset, dimensions);
      case Kind::sphere: return {length(offset) - radius, direction(offset)};
      default: return nearest_on_funnel(offset);
    }
  }

 private:
  CELLGLASS_HD static Vec3 direction(Vec3 v) { return dot(v, v) > 0 ? v / length(v) : Vec3{1, 0, 0}; }

  CELLGLASS_HD Surface nearest_on_box(Vec3 offset, int dimensions) const {
    Vec3 outside;
    Surface shallowest{-HUGE_VALF, {}};
    for (int axis = 0; axis < dimensions; ++axis) {
      const float gap = std::abs(offset[axis]) - half_size[axis];
      outside[axis] = std::copysign(max(gap, 0.0F), offset[axis]);
      if (gap <= shallowest.distance) continue;
      shallowest = {gap, {}};
      shallowest.normal[axis] = std::copysign(1.0F, offset[axis]);
    }
    return shallowest.distance <= 0 ? shallowest : Surface{length(outside), direction(outside)};
  }

  /// In the half plane of (distance from the axis, height from the neck), the side is a ray from the neck's rim.
  CELLGLASS_HD Surface nearest_on_funnel(Vec3 offset) const {
    const Vec3 level{offset.x, 0, offset.z};
    const Vec3 from_rim{length(level) - radius, std::abs(offset.y), 0};
    const Vec3 side = direction({1, slope, 0});
    const Vec3 across{-side.y, side.x, 0};
    const bool rim_is_nearest = dot(from_rim, side) < 0;
    const Vec3 normal = rim_is_nearest ? direction(from_rim) : across;
    return {dot(from_rim, normal), direction(level) * normal.x + Vec3{0, std::copysign(1.0F, offset.y) * normal.y, 0}};
  }
};

/// Few enough to go into a kernel by value.
struct Obstacles {
  static constexpr int most = 16;
  Shape shapes[most];
  int count = 0;
};

}  // namespace cellglass
