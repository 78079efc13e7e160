// Sums over all particles, in float64.
#pragma once

#include "engine/search/neighbourhood.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {

struct Totals {
  double kinetic = 0;
  double potential = 0;
  double virial = 0;  ///< the sum over pairs of r·f
  double mass = 0;
  Vec3d momentum;
  std::uint64_t neighbours = 0;  ///< twice the number of pairs
  std::uint64_t candidates = 0;
  std::int32_t fewest_neighbours = INT32_MAX, most_neighbours = 0, most_candidates = 0;
  float top_speed = 0;
  float furthest_x = 0;  ///< from the box's origin

  CELLGLASS_HD friend Totals operator+(const Totals& a, const Totals& b) {
    return {a.kinetic + b.kinetic,
            a.potential + b.potential,
            a.virial + b.virial,
            a.mass + b.mass,
            a.momentum + b.momentum,
            a.neighbours + b.neighbours,
            a.candidates + b.candidates,
            min(a.fewest_neighbours, b.fewest_neighbours),
            max(a.most_neighbours, b.most_neighbours),
            max(a.most_candidates, b.most_candidates),
            max(a.top_speed, b.top_speed),
            max(a.furthest_x, b.furthest_x)};
  }
};

/// Queues the sums into device memory. It reads whichever of these columns exist: velocity, mass (or else 1), potential
/// and virial; and the tallies.
void sum_totals(const Particles& particles, Totals* result);
/// The same, waiting for the answer.
Totals totals_of(const Particles& particles);

}  // namespace cellglass
