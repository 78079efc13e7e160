// The part of a move that all models share: from the current arrays to the next ones, watching for trouble.
#pragma once

#include "engine/physics/model.hpp"

namespace cellglass {

struct Motion {
  Space space;
  Carried<Position> positions;
  Carried<Packed> velocities;  ///< with the mass

  explicit Motion(Particles& particles)
      : space(particles.box()), positions(particles.positions()), velocities(particles.carry<Packed>("velocity")) {}

  static constexpr std::size_t bytes = 2 * (sizeof(Position) + sizeof(Packed));

  /// Every model measures lengths in particle sizes, so moving further than 1 in a step means it has blown up.
  CELLGLASS_HD void drift(Index i, Packed velocity, Vec3 displacement, Alarm alarm) const {
    Position position = positions.current[i];
    const bool plausible = dot(displacement, displacement) < 1;  // false for NaN
    const auto outcome = plausible ? space.move(position, velocity.vector, displacement) : Space::Outcome::too_far;
    if (outcome == Space::Outcome::too_far) alarm.blow_up(position.id);
    if (outcome == Space::Outcome::escaped) alarm.escape();
    positions.next[i] = position;
    velocities.next[i] = velocity;
  }
};

/// The distance and direction to each face of an orthogonal box that is a wall.
struct Walls {
  Vec3 size;
  Vector3<bool> present;

  explicit Walls(const Box& box) : size(box.lengths.as<float>()) {
    for (int axis = 0; axis < box.dimensions; ++axis) present[axis] = box.boundaries[axis] == Boundary::wall;
  }

  /// From the nearer wall on this axis to a point, which is negative for the upper wall.
  CELLGLASS_HD float from_nearer(int axis, Vec3 offset) const {
    return offset[axis] < size[axis] / 2 ? offset[axis] : offset[axis] - size[axis];
  }
};

/// The layout's obstacles, measured from the box's origin, which moves when an open box is refitted.
inline Obstacles obstacles_in(const World& world) {
  Obstacles obstacles = world.layout.obstacles;
  for (Shape& shape : obstacles.shapes) shape.centre -= world.particles.box().origin.as<float>();
  return obstacles;
}

}  // namespace cellglass
