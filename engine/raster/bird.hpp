// The shape of a bird: a dart with swept wings, which fits in a sphere of radius 1. shaders/bodies.glsl must agree.
#pragma once

#include "engine/core/vector.hpp"

namespace cellglass {

/// More are drawn as spheres, since each would be smaller than a pixel.
inline constexpr Index most_birds = 1 << 22;

/// A direction, in ten bits for each axis. Something at rest points along x.
CELLGLASS_HD std::uint32_t pack_heading(Vec3 velocity) {
  const float speed = length(velocity);
  const Vec3 heading = speed > 0 && speed < INFINITY ? velocity / speed : Vec3{1, 0, 0};
  const auto bits = [](float share) { return static_cast<std::uint32_t>(std::rint(share * 511) + 511); };
  return bits(heading.x) | bits(heading.y) << 10 | bits(heading.z) << 20;
}

CELLGLASS_HD Vec3 unpack_heading(std::uint32_t packed) {
  const Vec3 heading = Vector3<std::uint32_t>{packed & 1023, packed >> 10 & 1023, packed >> 20}.as<float>();
  const Vec3 centred = heading - Vec3{511, 511, 511};
  return centred / length(centred);
}

/// The part of a ray that lies inside some planes.
struct RaySpan {
  float enter = -1e30F, leave = 1e30F;

  /// Keeps the side on which dot(normal, point) is at most 1.
  CELLGLASS_HD void clip(Vec3 normal, Vec3 origin, Vec3 direction) {
    const float rate = dot(normal, direction);
    const float crossing = (1 - dot(normal, origin)) / (rate == 0 ? 1e-20F : rate);
    rate < 0 ? enter = max(enter, crossing) : leave = min(leave, crossing);
  }
};

/// How far along a ray it meets a bird that flies along x with its wings along y; NaN if it misses.
/// The bird is a flat pyramid, less a wedge at its tail.
CELLGLASS_HD float meet_bird(Vec3 origin, Vec3 direction) {
  RaySpan body;
  for (int face = 0; face < 4; ++face)
    body.clip({1, (face & 1) != 0 ? 2.43F : -2.43F, (face & 2) != 0 ? 5.2F : -5.2F}, origin, direction);
  RaySpan wedge;  // its planes are measured from (-0.6, 0, 0), which lies inside it
  for (int face = 0; face < 2; ++face)
    wedge.clip({3.33F, face != 0 ? 1.9F : -1.9F, 0}, origin + Vec3{0.6F, 0, 0}, direction);
  const float along = wedge.enter <= body.enter && body.enter < wedge.leave ? wedge.leave : body.enter;
  return along < body.leave ? along : NAN;
}

}  // namespace cellglass
