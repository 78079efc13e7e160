#include "engine/physics/totals.hpp"

#include "engine/device/reduce.hpp"

namespace cellglass {
namespace {

struct TotalsOfOne {
  Space space;
  const Position* positions;
  ColumnView velocities, masses, potentials, virials;
  const Tally* tallies;

  CELLGLASS_HD Totals operator()(Index i) const {
    Totals one{.furthest_x = space.offset(positions[i]).x};
    if (velocities) {
      const Vec3 velocity = velocities.vector_at(i);
      const float mass = masses ? masses.at(i) : 1;
      one.mass = mass;
      one.momentum = velocity.as<double>() * one.mass;
      one.kinetic = 0.5F * mass * dot(velocity, velocity);
      one.top_speed = length(velocity);
    }
    if (potentials) one.potential = potentials.at(i);
    if (virials) one.virial = virials.at(i);
    if (tallies != nullptr) {
      one.neighbours = one.fewest_neighbours = one.most_neighbours = tallies[i].neighbours;
      one.candidates = one.most_candidates = tallies[i].candidates;
    }
    return one;
  }
};

}  // namespace

void sum_totals(const Particles& particles, Totals* result) {
  const TotalsOfOne term{Space(particles.box()),        particles.positions().current, particles.column("velocity"),
                         particles.column("mass"),      particles.column("potential"), particles.column("virial"),
                         particles.find<Tally>("tally")};
  const std::size_t bytes = sizeof(Position) + sizeof(Tally) + (term.velocities ? 2 * sizeof(Packed) : 0);
  reduce(particles.device(), {"totals", bytes * particles.size()}, particles.size(), term, result);
}

Totals totals_of(const Particles& particles) {
  const auto result = particles.device().workspace().borrow<Totals>("totals");
  sum_totals(particles, result.data());
  return read(particles.device(), result.data());
}

}  // namespace cellglass
