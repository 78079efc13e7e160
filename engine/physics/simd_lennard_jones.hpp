// The CPU's tuned twin of the Lennard-Jones pair force and move, several at a time.
#pragma once

#include "engine/search/simd_search.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {

/// Over one atom's neighbours.
struct PairSums {
  Vec3 force;
  float repulsion = 0;   ///< the sum of r^-12
  float attraction = 0;  ///< and of r^-6
};

/// Adds the neighbours among the candidates, which leave the probe itself out, and returns how many they are.
int add_lennard_jones(const Probe& probe, StridedSpan<const Index> candidates, PairSums& sums);

/// These give the force alone. The vector's worth after a row must also be particles' indices. As much of
/// `later_row` is fetched into the cache meanwhile.
Vec3 lennard_jones_force(const Probe& probe, const Index* row, Index count, const Index* later_row);
Vec3 lennard_jones_force(const Gathered& candidates, Vec3 to_centre, float cutoff_squared);

/// A kick and a drift of some atoms in an upright periodic box, at least 4 wide, with a Verlet list.
struct Leap {
  Index count;  ///< a multiple of four
  const Packed *forces, *velocities;
  const Position *positions, *anchors;
  Packed* next_velocities;
  Position* next_positions;
  Vec3 tick_lengths;
  float dt;
  float limit_squared;  ///< on the distance from an anchor
};

/// False if any has gone too far, in this step or from its anchor. They must then be moved again, one at a time.
bool leap_together(const Leap& leap);

}  // namespace cellglass
