// The tuned twins of Neighbours, for `counting` and `verlet`. They visit the same neighbours in the same order.
#pragma once

#include "engine/search/cell_memo.hpp"
#include "engine/search/mask_list.hpp"
#include "engine/search/neighbourhood.hpp"

namespace cellglass {

/// What they share.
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
  CELLGLASS_HD void test(Index i, Index j, ParticleId id, Vec3 separation, Visit& visit, int& found) const {
    const float squared = Cutoff::distance_squared(separation);
    if (cutoff.admits(squared) && j != i) {
      ++found;
      if constexpr (requires { visit(j, separation, squared, id); }) {
        visit(j, separation, squared, id);
      } else {
        visit(j, separation, squared);
      }
    }
  }

  template <class Visit>
  CELLGLASS_HD void test(Index i, const Position& own, Index j, const Position& other, Visit& visit, int& found) const {
    test(i, j, other.id, space.separation(own, other), visit, found);
  }

  /// Calls `offer(j, id, separation)` with the candidates that `walk(take)` gives to `take`, a few at a time. All of
  /// those are loaded before any is used. A GPU has a loop apart for an upright box, which saves three instructions.
  template <class Offer, class Walk>
  CELLGLASS_HD Index measure(const Position& own, Offer& offer, Walk walk) const {
    const auto walk_as = [&](auto is_upright) {
      return walk([&](auto... js) {
        const Index indices[] = {js...};
        const Position others[] = {load(positions + js)...};
        CELLGLASS_UNROLL
        for (std::size_t k = 0; k < sizeof...(js); ++k)
          offer(indices[k], others[k].id,
                decltype(is_upright)::value ? space.upright_separation(own, others[k])
                                            : space.separation(own, others[k]));
      });
    };
#ifdef __CUDA_ARCH__
    if (space.is_upright()) return walk_as(std::true_type());
#endif
    return walk_as(std::false_type());
  }

  /// The GPU's way, which a CPU can follow too: the real test of each candidate that a loop offers.
  template <class Loop, class Visit>
  CELLGLASS_HD Tally test_offers(const Loop& loop, Index i, Visit& visit) const {
    int found = 0;
    const Index candidates = loop.template offer_each<detail::masks_wanted_by<Visit>>(
        i, [&](Index j, ParticleId id, Vec3 separation) { test(i, j, id, separation, visit, found); });
    return leave_tally(i, found, candidates);
  }

  template <class Visit>
  int test_each(const Probe& probe, StridedSpan<const Index> batch, Visit& visit) const {
    int found = 0;
    for (std::size_t k = 0; k < batch.size(); ++k)
      test(probe.index, probe.own, batch[k], positions[batch[k]], visit, found);
    return found;
  }

  Probe probe_for(Index i) const {
    return {positions[i], i, space.tick_lengths(), cutoff.squared, positions, particles, space.tick_tilts()};
  }

  CELLGLASS_HD Tally leave_tally(Index i, int neighbours, Index candidates) const {
    const Tally tally{neighbours, static_cast<std::int32_t>(candidates)};
    if (tallies != nullptr) tallies[i] = tally;
    return tally;
  }
};

/// Over a cell list. Like the other two loops, it has
/// - `offer_each(i, offer)`, the GPU's way, which offers every neighbour, some others, and perhaps the particle itself,
///   and returns the number of candidates;
/// - `for_each_batch(i, take)`, the CPU's way, where `take(probe, batch)` returns how many of a batch are neighbours.
struct SievedNeighbours : TunedLoop {
  Counting::View view;
  Sieve sieve;
  CellMemo* memo = nullptr;  ///< which launch() lends to a CPU thread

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
    for_each_exact_batch(probe_for(i), [&](StridedSpan<const Index> close) {
      for (std::size_t k = 0; k < close.size(); ++k) visit(close.first[k]);
    });
#endif
  }

  template <class Visit>
  CELLGLASS_HD Tally for_each_sifted(Index i, Visit visit) const {
    return test_offers(*this, i, visit);
  }

  template <Index masks = no_index, class Offer>
  CELLGLASS_HD Index offer_each(Index i, Offer offer) const {
    const Position own = load(positions + i);
    return measure(own, offer,
                   [&](auto take) { return Sifting(view, sieve, own).template for_each_two<masks>(i, take) - 1; });
  }

  template <class Take>
  Tally for_each_batch(Index i, Take take) const {
    const Probe probe = probe_for(i);
    int found = 0;
    for_each_exact_batch(probe, [&](StridedSpan<const Index> close) { found += take(probe, close); });
    Index candidates = 0;
    view.for_each_span(probe.own, [&](Index begin, Index end) { candidates += end - begin; });
    return leave_tally(i, found, candidates - 1);
  }

  /// Calls `take(batch)` with exactly the neighbours.
  template <class Take>
  void for_each_exact_batch(const Probe& probe, Take take) const {
    Index close[CellMemo::most_kept];
    if (const auto kept =
            memo != nullptr ? memo->keep_close(view, {probe, cutoff.squared, 0}, false, close) : std::nullopt)
      return take({close, kept->has_doubt ? keep_close(probe, {close, kept->count}, close) : kept->count});
    Index count = 0;
    view.for_each_span(probe.own, [&](Index begin, Index end) {
      for (; begin < end; begin += batch_size) {
        count += keep_close(probe, begin, min(end, begin + batch_size), close + count);
        if (count > batch_size) take({close, std::exchange(count, 0)});
      }
    });
    take({close, count});
  }
};

/// Over a Verlet list that is a table.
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

  template <class Visit>
  CELLGLASS_HD Tally for_each_in_fours(Index i, Visit visit) const {
    return test_offers(*this, i, visit);
  }

  /// The next four indices are on their way while these are tested. Some `lanes` may share a row, four entries at a
  /// time.
  template <Index masks = no_index, class Offer>
  CELLGLASS_HD Index offer_each(Index i, Offer offer, Index lane = 0, Index lanes = 1) const {
    return measure(load(positions + i), offer, [&](auto take) {
      constexpr Index unit = Verlet::row_unit;
      const Index count = view.counts[i];
      const std::size_t stride = view.entry_stride;
      const Index* entry = view.first_of(i) + lane * unit * stride;
      Index coming[unit] = {};
      const auto fetch = [&] {
        for (Index k = 0; k < unit; ++k) coming[k] = read_once(entry + k * stride);
        entry += lanes * unit * stride;
      };
      if (lane * unit < count) fetch();
      for (Index done = lane * unit; done < count; done += lanes * unit) {
        const Index a = coming[0], b = coming[1], c = coming[2], d = coming[3];
        if (done + lanes * unit < count) fetch();
        take(a, b, c, d);
      }
      return count;
    });
  }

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

/// Over a Verlet list that is a bit for each candidate. It is made for a GPU, and a CPU just follows.
struct MaskedNeighbours : TunedLoop {
  Verlet::Masks list;

  auto arrays() const { return std::tuple(positions, list); }

  template <class Visit>
  CELLGLASS_HD Tally for_each(Index i, Visit visit) const {
    return test_offers(*this, i, visit);
  }

  template <Index masks = no_index, class Offer>
  CELLGLASS_HD Index offer_each(Index i, Offer offer) const {
    return measure(load(positions + i), offer, [&](auto take) {
      MaskReader reader(list, i);
      visit_masks<masks>(reader.walk, [&] { return reader.take(); }, i, take);
      return reader.listed();
    });
  }

  template <class Take>
  Tally for_each_batch(Index i, Take take) const {
    const Probe probe = probe_for(i);
    int found = 0;
    const Index listed = for_each_listed(list, i, [&](Index j) { found += take(probe, {&j, 1}); });
    return leave_tally(i, found, listed);
  }
};

}  // namespace cellglass
