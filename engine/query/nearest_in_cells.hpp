// The k nearest among evenly spread points. A radius that holds about twice k nearly always holds those, and a cell
// list searches a radius several times as fast as a tree can be walked. The tree is left the queries for which it falls
// short.
#pragma once

#include "engine/query/nearest.hpp"
#include "engine/search/sifting.hpp"

namespace cellglass::detail {

struct NearestInCells {
  /// The low bits of a candidate's squared distance give way to its place in a list, so that one word sorts both.
  static constexpr std::int32_t place_bits = 127;
  static constexpr Index most_candidates = 4096;

  Counting::View cells;
  Sieve sieve;
  SiteView sites;
  Askers askers;
  float reach_squared;  ///< every site that is this close is offered

  /// False if too few are within reach, or too many are nearly as near as the k-th.
  template <int most_k>
  CELLGLASS_HD bool find_sifted(const Asker& asker, BestNeighbours& best) const {
    if (is_crowded(asker.position)) return false;
    constexpr int room = most_k + 2;
    std::int32_t least[room];
    CELLGLASS_UNROLL
    for (int k = 0; k < room; ++k) least[k] = bits_of(INFINITY);
    Index met[place_bits + 1];
    std::int32_t count = 0;
    for_each_candidate(asker.position, [&](const Position& other) {
      const float squared = sites.sifted_squared(asker.position, other);
      if (squared >= reach_squared || other.id == asker.position.id) return;
      met[count & place_bits] = other.id;
      insert(least, (bits_of(squared) & ~place_bits) | (count++ & place_bits));
    });
    if (count < static_cast<int>(best.k) || count > place_bits) return false;

    std::int32_t sorted[room];  // a copy in memory, which can be indexed
    CELLGLASS_UNROLL
    for (int k = 0; k < room; ++k) sorted[k] = least[k];
    const float bound = sites.widened_squared(quick_root(float_of(sorted[best.k - 1] | place_bits)));
    const auto is_close = [&](int k) { return float_of(sorted[k] & ~place_bits) <= bound; };
    if (bound >= reach_squared || is_close(room - 1)) return false;
    const Vec3d from = askers.points.point(asker.row);
    const Shift copy = sites.lattice.copy_holding(from);
    for (int k = 0; is_close(k); ++k) {
      const Neighbour found = sites.neighbour(from, copy, met[sorted[k] & place_bits]);
      best.offer(found.index, found.distance);
    }
    return true;
  }

 private:
  CELLGLASS_HD bool is_crowded(const Position& own) const {
    Index candidates = 0;
    cells.grid.for_each_run(own, [&](Cell first, int length) {
      const std::uint32_t* offsets = cells.offsets + cells.grid.index_of(first);
      candidates += offsets[length] - offsets[0];
    });
    return candidates > most_candidates;
  }

  template <class Visit>
  CELLGLASS_HD void for_each_candidate(const Position& own, Visit visit) const {
#ifdef __CUDA_ARCH__
    Sifting(cells, sieve, own).for_each_two(no_index, [&](Index a, Index b) {
      const Position first = a != no_index ? load(sites.positions + a) : own;
      const Position second = load(sites.positions + b);
      visit(first);
      visit(second);
    });
#else
    cells.for_each_near(own, [&](Index j) { visit(sites.positions[j]); });
#endif
  }
};

}  // namespace cellglass::detail
