// The part of a move that all models share: from the arrays' current copy to the next, watching for trouble.
#pragma once

#include "engine/physics/model.hpp"

namespace cellglass {

/// For comparing two results whose float32 terms were rounded, or summed, in different ways.
inline constexpr double float_tolerance = 1e-4;

struct Motion {
  Space space;
  Carried<Position> positions;
  Carried<Packed> velocities;  ///< the columns "velocity" and "mass"

  explicit Motion(Particles& particles)
      : space(particles.box()), positions(particles.positions()), velocities(particles.carry<Packed>("velocity")) {}

  static constexpr std::size_t bytes = 2 * (sizeof(Position) + sizeof(Packed));

  /// Adds the arrays of drift() to a move's description.
  KernelInfo described(KernelInfo info) const {
    return info.reads(positions.current, velocities.current)
        .writes(positions.next, velocities.next)
        .within(float_tolerance);
  }

  /// Every model measures lengths in particle sizes, so moving further than 1 in a step means it has blown up.
  CELLGLASS_HD Position drift(Index i, Packed velocity, Vec3 displacement, Alarm alarm) const {
    Position position = positions.current[i];
    const bool plausible = dot(displacement, displacement) < 1;  // false for NaN
    const auto outcome = plausible ? space.move(position, velocity.vector, displacement) : Space::Outcome::too_far;
    if (outcome == Space::Outcome::too_far) alarm.blow_up(position.id);
    if (outcome == Space::Outcome::escaped) alarm.escape();
    positions.next[i] = position;
    velocities.next[i] = velocity;
    return position;
  }
};

/// Declares what Motion moves, with its units.
inline void declare_velocities(Particles& particles, const char* speed_unit, const char* mass_unit = "m") {
  particles.carry<Packed>("velocity", ColumnList{ColumnInfo::vector_part("velocity", speed_unit),
                                                 ColumnInfo::scalar_part("mass", mass_unit)});
}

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
