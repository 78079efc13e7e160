#include "engine/physics/hand.hpp"

#include "engine/core/random.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

/// Every action blends the velocity towards a bounded target, so no amount of touching can blow a scene up.
struct Touch {
  Space space;
  const Position* positions;
  Packed* velocities;
  Hand hand;
  Vec3 point;
  float speed;
  std::uint64_t stroke;

  CELLGLASS_HD void operator()(Index i) const {
    Vec3 from_line = space.offset(positions[i]) - point;
    from_line = (from_line - hand.direction * dot(from_line, hand.direction)) / hand.radius;
    const float grip = 0.5F * (1 - dot(from_line, from_line));
    if (grip <= 0) return;

    Vec3 target;
    switch (hand.action) {
      case Hand::Action::stir: target = cross(from_line, hand.direction) * 2; break;
      case Hand::Action::drag: target = hand.pull / max(length(hand.pull) / 1.5F, 1.0F); break;
      case Hand::Action::heat: target = Random(stroke, positions[i].id).normal_vector(3) * 2; break;
      case Hand::Action::cool: break;
    }
    if (space.dimensions() == 2) target.z = 0;
    velocities[i].vector += (target * speed - velocities[i].vector) * grip;
  }
};

}  // namespace

void touch(Particles& particles, const Hand& hand, float speed, std::uint64_t stroke) {
  auto* velocities = particles.find<Packed>("velocity");
  if (velocities == nullptr) return;
  const Box& box = particles.box();
  launch(particles.device(), {"touch"}, particles.size(),
         Touch{Space(box), particles.positions().current, velocities, hand, (hand.point - box.origin).as<float>(),
               speed, stroke});
}

}  // namespace cellglass
