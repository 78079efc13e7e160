// The loop over everything within a radius, and the query through a callback. Include it from .cu files.
#pragma once

#include <algorithm>

#include "engine/query/in_parts.hpp"
#include "engine/query/neighbour_index.hpp"
#include "engine/search/cell_memo.hpp"
#include "engine/search/joined_spans.hpp"
#include "engine/search/sifting.hpp"

namespace cellglass {
namespace detail {

/// The tuned twin of `counting`.
struct SievedCells {
  Counting::View cells;
  Sieve sieve;

  template <class Visit>
  CELLGLASS_HD void for_each_span(const Position& p, Visit visit) const {
    cells.for_each_span(p, visit);
  }
};

/// A spatial hash whose queries read no bucket twice, and so need not ask which cell a candidate is in.
struct DistinctBuckets {
  Hashed::View table;

  template <class Visit>
  CELLGLASS_HD void for_each_span(const Position& p, Visit visit) const {
    table.for_each_span(p, visit);
  }
};

template <class View>
struct WithinLoop {
  static constexpr bool is_sieved = std::is_same_v<View, SievedCells>;
  static constexpr bool is_tree = std::is_same_v<View, Tree::View>;
  static constexpr bool has_spans = is_sieved || is_tree || std::is_same_v<View, DistinctBuckets>;
  static constexpr int least_blocks = is_sieved ? 4 : std::is_same_v<View, DistinctBuckets> ? 6 : 0;

  View view;
  SiteView sites;
  Askers askers;
  double cutoff;
  Numbers radii, asker_radii;
  bool half;
  bool tree_holds_spheres;
  float surely_in, surely_out;  ///< sifted squared distances; those between are worked out again
  CellMemo* memo = nullptr;     ///< which launch() lends to a CPU thread

  /// Calls `visit(site)` for each neighbour.
  template <class Visit>
  CELLGLASS_HD void for_each(const Asker& asker, Visit visit) const {
    search(asker, exact_test(asker, visit));
  }

  /// Calls `pass(for_each)`, which must start afresh, and call `for_each(visit)` once. Float64 would take a GPU's loop
  /// more registers than all the rest, so a first pass leaves out whatever is in doubt. Seldom is a second needed.
  template <class Pass>
  CELLGLASS_HD void in_passes(const Asker& asker, Pass pass) const {
#ifdef __CUDA_ARCH__
    if constexpr (has_spans && !is_tree) {
      bool has_doubt = asker.is_distorted || radii.is_given() || asker_radii.is_given();
      const auto leave_out = [&](Index /*site*/) {
        has_doubt = true;
        return false;
      };
      if (!has_doubt) pass([&](auto visit) { search(asker, test_of(asker, visit, leave_out)); });
      if (!has_doubt) return;
    }
#endif
    pass([&](auto visit) { for_each(asker, visit); });
  }

  CELLGLASS_HD Index count(const Asker& asker) const {
    Index count = 0;
    const auto add_one = [&](Index /*site*/) { ++count; };
#ifdef __CUDA_ARCH__
    if constexpr (is_sieved) {
      if (!half && !asker.is_distorted) {
        // The candidates of which the sieve is sure are just counted.
        Sifting sifting(view.cells, view.sieve, asker.position);
        const auto take_unsure = [&] {
          const Sifting::Judged judged = sifting.judge();
          count += count_bits(judged.surely);
          return CandidateMask{judged.maybe & ~judged.surely, judged.span.end - 1};
        };
        visit_masks(sifting.walk, take_unsure, no_index, exact_test(asker, add_one));
        return count - (asker.slot != no_index && view.sieve.is_ever_sure() ? 1 : 0);
      }
      for_each(asker, add_one);
      return count;
    }
#endif
    in_passes(asker, [&](auto for_each_site) {
      count = 0;
      for_each_site(add_one);
    });
    return count;
  }

 private:
  /// The distance test in float32, of one slot or two. `settle(site)` says whether one that it doubts is a neighbour.
  template <class Visit, class Settle>
  struct Test {
    const WithinLoop& loop;
    const Asker& asker;
    Visit visit;
    Settle settle;

    CELLGLASS_HD void operator()(Index j) const { test(load(loop.sites.positions + j)); }
    CELLGLASS_HD void operator()(Index a, Index b) const {
      const Position first = a != no_index ? load(loop.sites.positions + a) : asker.position;
      const Position second = load(loop.sites.positions + b);
      test(first);
      test(second);
    }
    CELLGLASS_HD void test(const Position& other) const {
      const float squared = loop.sites.sifted_squared(asker.position, other);
      if (squared >= loop.surely_out || other.id == asker.position.id || other.id < loop.least_id(asker)) return;
      if (squared < loop.sure_squared(asker) || settle(other.id)) visit(other.id);
    }
  };

  template <class Visit, class Settle>
  CELLGLASS_HD Test<Visit, Settle> test_of(const Asker& asker, Visit visit, Settle settle) const {
    return {*this, asker, visit, settle};
  }
  template <class Visit>
  CELLGLASS_HD auto exact_test(const Asker& asker, Visit visit) const {
    return test_of(asker, visit, [this, row = asker.row](Index site) { return is_exactly_within(row, site); });
  }

  template <class SomeTest>
  CELLGLASS_HD void search(const Asker& asker, const SomeTest& test) const {
    if constexpr (!has_spans) {
      view.for_each_near(asker.position, test);
    } else {
#ifndef __CUDA_ARCH__
      for_each_batch(asker, [&](const Index* ids, Index count) { std::for_each_n(ids, count, std::ref(test.visit)); });
#else
      if constexpr (is_sieved) {
        Sifting(view.cells, view.sieve, asker.position).for_each_two(no_index, test);
      } else if constexpr (is_tree) {
        for_each_span(asker, [&](Index begin, Index end) {
          for (Index j = begin; j < end; ++j) test(j);
        });
      } else {
        visit_joined_spans([&](auto take) { for_each_span(asker, take); }, no_index, test);
      }
#endif
    }
  }

  CELLGLASS_HD Index least_id(const Asker& asker) const { return half ? asker.position.id : 0; }
  CELLGLASS_HD float sure_squared(const Asker& asker) const { return asker.is_distorted ? 0 : surely_in; }

  CELLGLASS_SELDOM bool is_exactly_within(Index row, Index site) const {
    const Vec3d from = askers.points.point(row);
    const Neighbour found = sites.neighbour(from, sites.lattice.copy_holding(from), site);
    return found.distance < cutoff + (asker_radii.at_or_zero(row) + radii.at_or_zero(found.index));
  }

  template <class Visit>
  CELLGLASS_HD void for_each_span(const Asker& asker, Visit visit) const {
    if constexpr (is_tree) {
      const double reach = (cutoff + asker_radii.at_or_zero(asker.row)) / sites.unit + 2 * sites.doubt;
      (tree_holds_spheres ? view.reaching(reach) : view).for_each_span(asker.position, visit);
    } else {
      view.for_each_span(asker.position, visit);
    }
  }

  /// The CPU's way. Its vector instructions list the ids that are not surely out, and say if any of them is in doubt.
  template <class Take>
  void for_each_batch(const Asker& asker, Take take) const {
    const IdProbe probe{
        {asker.position, asker.slot, sites.space.tick_lengths(), surely_out, sites.positions, sites.count},
        sure_squared(asker),
        least_id(asker)};
    Index ids[CellMemo::most_kept];
    const auto settle = [&](CloseIds kept) {
      const auto is_out = [&](Index site) { return !is_exactly_within(asker.row, site); };
      take(ids, kept.has_doubt ? static_cast<Index>(std::remove_if(ids, ids + kept.count, is_out) - ids) : kept.count);
    };
    if constexpr (is_sieved) {
      if (const auto kept = asker.slot != no_index ? memo->keep_close(view.cells, probe, true, ids) : std::nullopt)
        return settle(*kept);
    }
    constexpr Index batch = Gathered::capacity / 2;
    Span spans[32];
    Index span_count = 0;
    Index candidates = 0;
    const auto flush = [&] {
      settle(keep_close_ids(probe, {spans, span_count}, ids));
      span_count = candidates = 0;
    };
    for_each_span(asker, [&](Index begin, Index end) {
      for (; end - begin > batch; begin += batch) {
        spans[span_count++] = {begin, begin + batch};
        flush();
      }
      spans[span_count] = {begin, end};
      span_count += begin != end ? 1 : 0;
      candidates += end - begin;
      if (candidates > batch || span_count == std::size(spans)) flush();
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
          if (structure.is_tuned()) return use_view(SievedCells{structure.view(), structure.sieve().sure_within(in)});
        } else if constexpr (std::is_same_v<Structure, Hashed>) {
          if (index.options().kernels == Kernels::tuned && structure.reads_each_bucket_once())
            return use_view(DistinctBuckets{structure.view()});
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
