// The CPU's tuned twin of the Lennard-Jones pair force, several pairs at a time.
#pragma once

#include "engine/search/simd_search.hpp"

namespace cellglass {

/// Over one atom's neighbours.
struct PairSums {
  Vec3 force;
  float repulsion = 0;   ///< the sum of r^-12
  float attraction = 0;  ///< and of r^-6
};

/// Adds the neighbours among the candidates, which leave the probe itself out, and returns how many they are.
int add_lennard_jones(const Probe& probe, StridedSpan<const Index> candidates, PairSums& sums);

/// These give the force alone. The vector's worth after a row must also be particles' indices.
Vec3 lennard_jones_force(const Probe& probe, const Index* row, Index count);
Vec3 lennard_jones_force(const Gathered& candidates, Vec3 to_centre, float cutoff_squared);

}  // namespace cellglass
