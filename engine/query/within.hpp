// The loop over everything within a radius, and the query through a callback. Include it from .cu files.
#pragma once

#include "engine/query/in_parts.hpp"
#include "engine/query/neighbour_index.hpp"
#include "engine/search/sifting.hpp"
#include "engine/search/simd_search.hpp"

namespace cellglass {
namespace detail {

/// The tuned twin of `counting`.
struct SievedCells {
  Counting::View cells;
  Sieve sieve;
};

template <class View>
struct WithinLoop {
  static constexpr int least_blocks = std::is_same_v<View, SievedCells> ? 4 : 0;

  View view;
  SiteView sites;
  Askers askers;
  double cutoff;
  Numbers radii, asker_radii;
  bool half;
  bool tree_holds_spheres;
  float surely_in, surely_out;  ///< sifted squared distances; those between are worked out again

  /// Calls `visit(site)` for each neighbour.
  template <class Visit>
  CELLGLASS_HD void for_each(const Asker& asker, Visit visit) const {
    const Position own = asker.position;
    const Index least = half ? own.id : 0;
    const float sure = asker.is_distorted ? 0 : surely_in;
    const auto test = [&](const Position& other) {
      const float squared = sites.sifted_squared(own, other);
      if (squared >= surely_out || other.id == own.id || other.id < least) return;
      if (squared < sure || is_exactly_within(asker.row, other.id)) visit(other.id);
    };
    const auto test_at = [&](Index j) { test(load(sites.positions + j)); };

    if constexpr (std::is_same_v<View, SievedCells>) {
#ifdef __CUDA_ARCH__
      Sifting(view.cells, view.sieve, own).for_each_two(no_index, [&](Index a, Index b) {
        const Position first = a != no_index ? load(sites.positions + a) : own;
        const Position second = load(sites.positions + b);
        test(first);
        test(second);
      });
#else
      for_each_in_vectors(asker, least, sure, visit);
#endif
    } else if constexpr (std::is_same_v<View, Tree::View>) {
      const double reach = (cutoff + asker_radii.at_or_zero(asker.row)) / sites.unit + 2 * sites.doubt;
      (tree_holds_spheres ? view.reaching(reach) : view).for_each_near(own, test_at);
    } else {
      view.for_each_near(own, test_at);
    }
  }

 private:
  CELLGLASS_HD bool is_exactly_within(Index row, Index site) const {
    const Vec3d from = askers.points.point(row);
    const Neighbour found = sites.neighbour(from, sites.lattice.copy_holding(from), site);
    return found.distance < cutoff + (asker_radii.at_or_zero(row) + radii.at_or_zero(found.index));
  }

  /// The CPU's way. Its vector instructions list the ids that are not surely out, and say if any of them is in doubt.
  template <class Visit>
  void for_each_in_vectors(const Asker& asker, Index least, float sure, Visit& visit) const {
    constexpr Index batch = 512;
    const IdProbe probe{{asker.position, no_index, sites.space.tick_lengths(), surely_out, sites.positions, sites.count}, sure, least};
    Span spans[32];
    Index span_count = 0;
    Index candidates = 0;
    const auto flush = [&] {
      Index ids[2 * batch + most_lanes];
      const auto [count, has_doubt] = keep_close_ids(probe, {spans, span_count}, ids);
      if (!has_doubt) {
        for (Index k = 0; k < count; ++k) visit(ids[k]);
      } else {
        for (Index k = 0; k < count; ++k) {
          if (is_exactly_within(asker.row, ids[k])) visit(ids[k]);
        }
      }
      span_count = candidates = 0;
    };
    view.cells.grid.for_each_run(asker.position, [&](Cell first, int length) {
      const std::uint32_t* offsets = view.cells.offsets + view.cells.grid.index_of(first);
      for (Index begin = offsets[0]; begin < offsets[length]; begin += batch) {
        spans[span_count] = {begin, min(offsets[length], begin + batch)};
        candidates += spans[span_count++].end - begin;
        if (candidates > batch || span_count == std::size(spans)) flush();
      }
    });
    flush();
  }
};

/// Calls `use(loop)` with the WithinLoop of whichever structure serves the query.
template <class Use>
void with_loop(NeighbourIndex& index, const Within& query, Use use) {
  const Sites& sites = index.prepare(query);
  const SiteView& view = sites.view();
  Buffer<Index> order;
  const Askers askers = sites.askers(query.queries, order);
  const Numbers& radii = index.options().radii;
  const Numbers& asker_radii = query.queries.is_given() ? query.query_radii : radii;
  // Beside the rounding to ticks, float32 misjudges a distance by a few parts in ten million.
  const double reach = radii.is_given() || asker_radii.is_given() ? sites.plan().reach : query.cutoff;
  const double in = max(query.cutoff / view.unit * (1 - 1e-6) - view.doubt, 0.0);
  const double out = reach / view.unit * (1 + 1e-6) + view.doubt;
  const auto use_view = [&]<class View>(const View& structure) {
    use(WithinLoop<View>{structure, view, askers, query.cutoff, radii, asker_radii, query.half, sites.holds_spheres(),
                         static_cast<float>(in * in), static_cast<float>(out * out)});
  };
  std::visit(
      [&]<class Structure>(const Structure& structure) {
        if constexpr (std::is_same_v<Structure, Counting>) {
          if (structure.is_tuned()) return use_view(SievedCells{structure.view(), structure.sieve()});
        }
        use_view(structure.view());
      },
      sites.structure());
}

template <class Loop, class Callback>
struct CallBack {
  static constexpr int least_blocks = Loop::least_blocks;

  Loop neighbours;
  Callback callback;
  Index first = 0;

  CELLGLASS_HD void operator()(Index thread) const {
    const SiteView& sites = neighbours.sites;
    const Asker asker = neighbours.askers.of(first + thread, sites);
    if (asker.row == no_index) return;
    const Vec3d from = neighbours.askers.points.point(asker.row);
    const Shift copy = sites.lattice.copy_holding(from);
    neighbours.for_each(asker, [&](Index site) { callback(asker.row, sites.neighbour(from, copy, site)); });
  }
};

}  // namespace detail

/// Queues `callback(query, neighbour)`, an Index and a Neighbour, for every pair, and stores nothing. One thread makes
/// all the calls for one query. The callback is a small struct with a CELLGLASS_HD call operator.
template <class Callback>
void for_each_neighbour(NeighbourIndex& index, const Within& query, const Callback& callback) {
  detail::with_loop(index, query, [&]<class Loop>(const Loop& loop) {
    detail::launch_in_parts(index.device(), "visit neighbours", loop.askers.threads,
                            detail::CallBack<Loop, Callback>{loop, callback}, index.options().progress);
  });
}

}  // namespace cellglass
