// The neighbour loop: a structure offers candidates, and the one distance test decides.
#pragma once

#include <tuple>

#include "engine/space/position.hpp"

namespace cellglass {

/// What one particle's loop met, not counting the particle itself.
struct alignas(8) Tally {
  std::int32_t neighbours = 0;
  std::int32_t candidates = 0;
};

template <class View>
struct Neighbours {
  View view;
  Space space;
  Cutoff cutoff;
  const Position* positions;
  Tally* tallies = nullptr;  ///< if given, each loop leaves its tally here

  auto arrays() const { return std::tuple(positions, view); }

  /// Calls `visit(j, separation, distance_squared)` for each neighbour j of particle i. The separation points from j to
  /// i.
  template <class Visit>
  CELLGLASS_HD Tally for_each(Index i, Visit visit) const {
    const Position own = positions[i];
    Tally tally;
    const auto test = [&](Index j) {
      const Vec3 separation = space.separation(own, load(positions + j));
      const float squared = Cutoff::distance_squared(separation);
      if (cutoff.admits(squared) && j != i) {
        ++tally.neighbours;
        visit(j, separation, squared);
      }
    };
#ifdef __CUDA_ARCH__
    const Index candidates = view.for_each_candidate(i, own, test);
#else
    const Index candidates = for_each_close_candidate(i, own, test);
#endif
    tally.candidates = static_cast<std::int32_t>(candidates);
    if (tallies != nullptr) tallies[i] = tally;
    return tally;
  }

 private:
  /// A CPU cannot predict which one candidate in seven will pass, so it first lists them without a branch.
  template <class Test>
  Index for_each_close_candidate(Index i, const Position& own, const Test& test) const {
    constexpr int batch = 128;
    Index close[batch];
    int count = 0;
    const auto flush = [&] {
      for (int k = 0; k < count; ++k) test(close[k]);
      count = 0;
    };
    const Index candidates = view.for_each_candidate(i, own, [&](Index j) {
      close[count] = j;
      count += cutoff.admits(Cutoff::distance_squared(space.separation(own, positions[j]))) ? 1 : 0;
      if (count == batch) [[unlikely]]
        flush();
    });
    flush();
    return candidates;
  }
};

}  // namespace cellglass
