// The k nearest among evenly spread points. A radius that should hold a few more than k nearly always holds those, and
// a cell list searches a radius several times as fast as a tree can be walked. The tree is left the queries for which
// it falls short.
#pragma once

#include "engine/query/nearest.hpp"
#include "engine/search/sifting.hpp"

namespace cellglass::detail {

struct NearestInCells {
  static constexpr Index most_candidates = 4096;

  Counting::View cells;
  Sieve sieve;
  SiteView sites;
  Askers askers;
  float reach_squared;  ///< every site that is this close is offered
  bool sifts;           ///< which only a GPU does, and only out to the reach that the cells were built for

  /// False if too few are within reach, or too many.
  template <int most_k>
  CELLGLASS_HD bool find_sifted(const Asker& asker, BestNeighbours& best) const {
    if (is_crowded(asker.position)) return false;
    typename Shortlist<most_k>::Met met;
    Shortlist<most_k> shortlist(best.k, met);
    // Adding all that the sieve passes keeps the lanes' counts equal, and so their stores coalesced.
    for_each_candidate(asker.position, [&](const Position& other) {
      const float squared = other.id != asker.position.id ? sites.sifted_squared(asker.position, other) : INFINITY;
      if (sifts || squared < reach_squared) shortlist.add(squared, other.id);
    });
    if (shortlist.has_overflowed() || shortlist.bound(sites) >= reach_squared) return false;
    shortlist.settle(sites, asker, askers.points.point(asker.row), best);
    return true;
  }

 private:
  CELLGLASS_HD bool is_crowded(const Position& own) const {
    Index candidates = 0;
    cells.for_each_span(own, [&](Index begin, Index end) { candidates += end - begin; });
    return candidates > most_candidates;
  }

  template <class Visit>
  CELLGLASS_HD void for_each_candidate(const Position& own, Visit visit) const {
#ifdef __CUDA_ARCH__
    Sifting sifting(cells, sieve, own);
    const auto take_mask = [&] { return sifts ? sifting.take() : sifting.walk.take_all(); };
    visit_masks(sifting.walk, take_mask, no_index, [&](Index a, Index b) {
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
