// The tuned twins of Neighbours, for `counting` and `verlet`. They visit the same neighbours in the same order.
#pragma once

#include "engine/search/neighbourhood.hpp"
#include "engine/search/sifting.hpp"
#include "engine/search/simd_search.hpp"
#include "engine/search/verlet.hpp"

namespace cellglass {

/// What the two share. The box is upright.
struct TunedLoop {
  /// The most candidates that a CPU hands to its vector instructions at once.
  static constexpr Index batch_size = 256;

  Space space;
  Cutoff cutoff;
  const Position* positions;
  Index particles;
  Tally* tallies;

  TunedLoop(const Particles& all, double radius, Tally* destination)
      : space(all.box()),
        cutoff(radius),
        positions(all.positions().current),
        particles(all.size()),
        tallies(destination) {}

  /// The real distance test, which counts a neighbour in `found`. A visitor that can take the neighbour's id is given
  /// it.
  template <class Visit>
  CELLGLASS_HD void test(Index i, const Position& own, Index j, const Position& other, Visit& visit, int& found) const {
    const Vec3 separation = space.upright_separation(own, other);
    const float squared = Cutoff::distance_squared(separation);
    if (cutoff.admits(squared) && j != i) {
      ++found;
      if constexpr (requires { visit(j, separation, squared, other.id); }) {
        visit(j, separation, squared, other.id);
      } else {
        visit(j, separation, squared);
      }
    }
  }

  template <class Visit>
  int test_each(const Probe& probe, StridedSpan<const Index> batch, Visit& visit) const {
    int found = 0;
    for (std::size_t k = 0; k < batch.size(); ++k)
      test(probe.index, probe.own, batch[k], positions[batch[k]], visit, found);
    return found;
  }

  Probe probe_for(Index i) const {
    return {positions[i], i, space.tick_lengths(), cutoff.squared, positions, particles};
  }

  CELLGLASS_HD Tally leave_tally(Index i, int neighbours, Index candidates) const {
    const Tally tally{neighbours, static_cast<std::int32_t>(candidates)};
    if (tallies != nullptr) tallies[i] = tally;
    return tally;
  }
};

struct SievedNeighbours : TunedLoop {
  Counting::View view;
  Sieve sieve;

  auto arrays() const { return std::tuple(positions, view, sieve); }

  template <class Visit>
  CELLGLASS_HD Tally for_each(Index i, Visit visit) const {
#ifdef __CUDA_ARCH__
    return for_each_sifted(i, visit);
#else
    return for_each_batch(
        i, [&](const Probe& probe, StridedSpan<const Index> close) { return test_each(probe, close, visit); });
#endif
  }

  /// Calls `visit(j)`, which spares a CPU the second test.
  template <class Visit>
  CELLGLASS_HD void for_each_index(Index i, Visit visit) const {
#ifdef __CUDA_ARCH__
    for_each_sifted(i, [&](Index j, Vec3 /*separation*/, float /*squared*/) { visit(j); });
#else
    for_each_batch(i, [&](const Probe& /*probe*/, StridedSpan<const Index> close) {
      for (std::size_t k = 0; k < close.size(); ++k) visit(close[k]);
      return static_cast<int>(close.size());
    });
#endif
  }

  /// The GPU's way, which a CPU can follow too.
  template <class Visit>
  CELLGLASS_HD Tally for_each_sifted(Index i, Visit visit) const {
    const Position own = load(positions + i);
    int found = 0;
    const Index candidates = Sifting(view, sieve, own).for_each_two(i, [&](Index a, Index b) {
      const Position first = load(positions + a);
      const Position second = load(positions + b);
      test(i, own, a, first, visit, found);
      test(i, own, b, second, visit, found);
    });
    return leave_tally(i, found, candidates - 1);
  }

  /// The CPU's way. `take(probe, batch)` is given exactly the neighbours, and returns how many they are.
  template <class Take>
  Tally for_each_batch(Index i, Take take) const {
    const Probe probe = probe_for(i);
    Index close[2 * batch_size + most_lanes];
    Index count = 0;
    Index candidates = 0;
    int found = 0;
    view.grid.for_each_run(probe.own, [&](Cell first, int length) {
      const std::uint32_t* offsets = view.offsets + view.grid.index_of(first);
      candidates += offsets[length] - offsets[0];
      for (Index begin = offsets[0]; begin < offsets[length]; begin += batch_size) {
        count += keep_close(probe, begin, min(offsets[length], begin + batch_size), close + count);
        if (count > batch_size) found += take(probe, {close, std::exchange(count, 0)});
      }
    });
    return leave_tally(i, found + take(probe, {close, count}), candidates - 1);
  }
};

struct ListedNeighbours : TunedLoop {
  Verlet::View view;

  auto arrays() const { return std::tuple(positions, view); }

  template <class Visit>
  CELLGLASS_HD Tally for_each(Index i, Visit visit) const {
#ifdef __CUDA_ARCH__
    return for_each_in_fours(i, visit);
#else
    return for_each_batch(i, [&](const Probe& probe, StridedSpan<const Index> listed) {
      Index close[batch_size + most_lanes];
      return test_each(probe, {close, keep_close(probe, listed, close)}, visit);
    });
#endif
  }

  /// The GPU's way, which a CPU can follow too. The next four indices are on their way while these are tested.
  template <class Visit>
  CELLGLASS_HD Tally for_each_in_fours(Index i, Visit visit) const {
    const Position own = load(positions + i);
    const auto count = static_cast<int>(view.counts[i]);
    const Index* entry = view.first_of(i);
    Index coming[Verlet::row_unit] = {};
    const auto fetch = [&] {
      for (Index& j : coming) {
        j = read_once(entry);
        entry += view.entry_stride;
      }
    };
    if (count > 0) fetch();
    int found = 0;
    for (int left = count; left > 0; left -= 4) {
      Index four[4];
      Position others[4];
      for (int k = 0; k < 4; ++k) {
        four[k] = coming[k];
        others[k] = load(positions + four[k]);
      }
      if (left > 4) fetch();
      CELLGLASS_UNROLL
      for (int k = 0; k < 4; ++k) test(i, own, four[k], others[k], visit, found);
    }
    return leave_tally(i, found, count);
  }

  /// The CPU's way. `take(probe, batch)` is given candidates, and returns how many of them are neighbours.
  template <class Take>
  Tally for_each_batch(Index i, Take take) const {
    const Probe probe = probe_for(i);
    const Index* row = view.first_of(i);
    const Index count = view.counts[i];
    int found = 0;
    for (Index k = 0; k < count; k += batch_size) found += take(probe, {row + k, min(count - k, batch_size)});
    return leave_tally(i, found, count);
  }

 private:
  /// The list is read once in a step, and must not push the positions out of the cache.
  CELLGLASS_HD static Index read_once(const Index* entry) {
#ifdef __CUDA_ARCH__
    return __ldcs(entry);
#else
    return *entry;
#endif
  }
};

namespace detail {

inline SievedNeighbours tuned_loop_over(const Counting& counting, const TunedLoop& loop) {
  return {loop, counting.view(), counting.sieve()};
}
inline ListedNeighbours tuned_loop_over(const Verlet& verlet, const TunedLoop& loop) { return {loop, verlet.view()}; }

}  // namespace detail

}  // namespace cellglass
