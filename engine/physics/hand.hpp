// What the mouse does to the particles under it.
#pragma once

#include "engine/space/particles.hpp"

namespace cellglass {

/// It reaches everything within `radius` of a line through the scene, most strongly on the line.
struct Hand {
  enum class Action : std::uint8_t { stir, drag, heat, cool };

  Action action = Action::stir;
  Vec3d point;     ///< on the line
  Vec3 direction;  ///< of the line, with length 1
  float radius = 1;
  Vec3 pull;  ///< for a drag: the velocity to bring particles to, in typical speeds
};

/// Queues one touch, which changes velocities by up to about `speed`. `stroke` makes each touch's noise differ.
void touch(Particles& particles, const Hand& hand, float speed, std::uint64_t stroke);

}  // namespace cellglass
