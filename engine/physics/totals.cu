#include "engine/physics/totals.hpp"

#include "engine/device/reduce.hpp"

namespace cellglass {
namespace {

struct TotalsOfOne {
  Space space;
  const Position* positions;
  const Packed* velocities;
  const Packed* forces;
  const float* virials;
  const Tally* tallies;

  CELLGLASS_HD Totals operator()(Index i) const {
    Totals one{.furthest_x = space.offset(positions[i]).x};
    if (velocities != nullptr) {
      const Packed velocity = velocities[i];
      one.mass = velocity.scalar;
      one.momentum = velocity.vector.as<double>() * one.mass;
      one.kinetic = 0.5F * velocity.scalar * dot(velocity.vector, velocity.vector);
      one.top_speed = length(velocity.vector);
    }
    if (forces != nullptr) one.potential = forces[i].scalar;
    if (virials != nullptr) one.virial = virials[i];
    if (tallies != nullptr) {
      one.neighbours = one.fewest_neighbours = one.most_neighbours = tallies[i].neighbours;
      one.candidates = one.most_candidates = tallies[i].candidates;
    }
    return one;
  }
};

}  // namespace

void sum_totals(const Particles& particles, Totals* result) {
  const TotalsOfOne term{
      Space(particles.box()),          particles.positions().current,   particles.find<Packed>("velocity"),
      particles.find<Packed>("force"), particles.find<float>("virial"), particles.find<Tally>("tally")};
  const std::size_t bytes = sizeof(Position) + sizeof(Tally) + (term.velocities != nullptr ? 2 * sizeof(Packed) : 0);
  reduce(particles.device(), {"totals", bytes * particles.size()}, particles.size(), term, result);
}

Totals totals_of(const Particles& particles) {
  const auto result = particles.device().workspace().borrow<Totals>("totals");
  sum_totals(particles, result.data());
  return read(particles.device(), result.data());
}

}  // namespace cellglass
