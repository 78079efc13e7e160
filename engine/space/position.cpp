#include "engine/space/position.hpp"

#include <algorithm>

namespace cellglass {
namespace {

double ticks_across(const Box& box, int axis) { return box.is_periodic(axis) ? 0x1p32 : 0x1p31; }
double first_tick(const Box& box, int axis) { return box.is_periodic(axis) ? 0 : 0x1p30; }

Vec3d one_tick(const Box& box, int axis) {
  Vec3d share;
  share[axis] = 1 / ticks_across(box, axis);
  return box.along_edges(share);
}

}  // namespace

Space::Space(const Box& box) : dimensions_(box.dimensions) {
  const Vec3d a = one_tick(box, 0);
  const Vec3d b = one_tick(box, 1);
  const Vec3d c = one_tick(box, 2);
  tick_ = Vec3d{a.x, b.y, c.z}.as<float>();
  tick_xy_ = static_cast<float>(b.x);
  tick_xz_ = static_cast<float>(c.x);
  tick_yz_ = static_cast<float>(c.y);
  const double volume = a.x * b.y * c.z;
  ticks_x_ = (cross(b, c) / volume).as<float>();
  ticks_y_ = (cross(c, a) / volume).as<float>();
  if (box.dimensions == 3) ticks_z_ = (cross(a, b) / volume).as<float>();
  for (int axis = 0; axis < 3; ++axis)
    boundaries_[axis] = axis < box.dimensions ? box.boundaries[axis] : Boundary::open;
}

Position encode(const Box& box, Vec3d point, ParticleId id) {
  const Vec3d fractions = box.fractions(point);
  Position position{.id = id};
  for (int axis = 0; axis < 3; ++axis) position.ticks[axis] = tick_at(fractions[axis], box.is_periodic(axis));
  return position;
}

Vec3d decode(const Box& box, const Position& position) {
  Vec3d fractions;
  for (int axis = 0; axis < 3; ++axis) {
    fractions[axis] = (position.ticks[axis] - first_tick(box, axis)) / ticks_across(box, axis);
  }
  return box.point_at(fractions);
}

double resolution(const Box& box) {
  double coarsest = 0;
  for (int axis = 0; axis < box.dimensions; ++axis) coarsest = std::max(coarsest, length(one_tick(box, axis)));
  return coarsest;
}

}  // namespace cellglass
