// The tuned kernels that write a Verlet list. Only verlet.cu includes it.
#pragma once

#include "engine/search/tuned_neighbours.hpp"

namespace cellglass::detail {

/// What ends any rebuild. One between unobserved passes also counts itself, and copies the particles back.
struct Anchoring {
  Position* anchors;
  ListState* state = nullptr;
  Carrier back{};

  CELLGLASS_HD void anchor(Index i, const Position& position) const {
    anchors[i] = position;
    if (state == nullptr) return;
    back.copy(i, i, position);
    if (i != 0) return;
    state->age = 0;
    ++state->rebuilds;
  }
};

/// The table needs no count and no scan, since every row has its place already.
struct FillTable {
  static constexpr int least_blocks = 1;

  SievedNeighbours neighbours;
  Index* counts;
  Verlet::View table;
  Index slots;
  Anchoring anchoring;

  KernelInfo describe() const {
    return KernelInfo(StageRole::fill, "fill table")
        .reads(neighbours)
        .writes(counts, anchoring.anchors)
        .writes(table.entries)
        .as_sets(table.layout());
  }
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    Index count = 0;
#ifdef __CUDA_ARCH__
    neighbours.for_each_index(i, [&](Index j) { put(i, count++, j); });
#else
    neighbours.for_each_exact_batch(neighbours.probe_for(i), [&](StridedSpan<const Index> close) {
      if (count + close.size() <= slots) std::copy_n(close.first, close.size(), table.first_of(i) + count);
      count += close.size();
    });
#endif
    finish(i, count, alarm);
  }

  CELLGLASS_HD void put(Index i, Index slot, Index j) const {
    if (slot < slots) table.first_of(i)[std::size_t{slot} * table.entry_stride] = j;
  }
  CELLGLASS_HD void finish(Index i, Index count, Alarm alarm) const {
    counts[i] = count;
    while (count % Verlet::row_unit != 0) put(i, count++, i);
    anchoring.anchor(i, neighbours.positions[i]);
    if (count > slots) alarm.overflow(counts, count);
  }
};

/// For too few particles to fill a GPU, each gets a warp. Its lanes test 32 candidates at once, and a vote tells each
/// where its own belongs.
struct FillTableByWarps {
  FillTable fill;

  KernelInfo describe() const { return fill.describe(); }
  CELLGLASS_HD void operator()([[maybe_unused]] Index thread, [[maybe_unused]] Alarm alarm) const {
#ifdef __CUDA_ARCH__
    const SievedNeighbours& loop = fill.neighbours;
    const Index i = thread / 32, lane = thread % 32;
    const Position own = load(loop.positions + i);
    Index count = 0;
    CandidateWalk walk(loop.view, own);
    walk.go_through([&] {
      const Span span = walk.take();
      const Index j = span.begin + lane < span.end ? span.begin + lane : i;
      const float squared = Cutoff::distance_squared(loop.space.separation(own, load(loop.positions + j)));
      const bool is_close = loop.cutoff.admits(squared) && j != i;
      const std::uint32_t votes = __ballot_sync(~0U, is_close);
      if (is_close) fill.put(i, count + count_bits(votes & low_bits(lane)), j);
      count += count_bits(votes);
    });
    if (lane == 0) fill.finish(i, count, alarm);
#endif
  }
};

/// The sieve's own masks are the list, once the real test has settled the few candidates that it is unsure of.
struct FillMasks {
  TunedLoop neighbours;
  Sieve sieve;
  Verlet::Masks list;
  Verlet::MaskNeeds* needs;
  Index most_entries;
  Anchoring anchoring;

  KernelInfo describe() const {
    return KernelInfo(StageRole::fill, "fill masks")
        .reads(neighbours.positions, list.cells, sieve)
        .writes(list.words, anchoring.anchors)
        .updates_atomically(needs);
  }
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    const Position own = load(neighbours.positions + i);
    MaskWriter writer(list, i);
    Index entries = 0;
    Sifting sifting(list.cells, sieve, own);
    sifting.walk.go_through([&] {
      const Sifting::Judged judged = sifting.judge();
      const Index last = judged.span.end - 1;
      std::uint32_t bits = judged.maybe & ~(last - i < 32 ? 1U << (last - i) : 0);
      for (std::uint32_t unsure = bits & ~judged.surely; unsure != 0;) {
        const int bit = highest_bit(unsure);
        unsure ^= 1U << bit;
        const Vec3 separation = neighbours.space.separation(own, load(neighbours.positions + (last - bit)));
        bits ^= neighbours.cutoff.admits(Cutoff::distance_squared(separation)) ? 0 : 1U << bit;
      }
      writer.add(bits, judged.span.end - judged.span.begin);
      entries += count_bits(bits);
    });
    const Index words = writer.finish();
    anchoring.anchor(i, own);
    if (i == 0) needs->table_is_stale = 1;
    if (words <= list.words_each && entries <= most_entries) return;
    atomic_max(needs->words, words);
    atomic_max(needs->entries, entries);
    alarm.overflow(needs, words);
  }
};

/// Writes the masks out as a table.
struct SpellOutMasks {
  Verlet::Masks list;
  Verlet::View table;
  Index* counts;

  CELLGLASS_HD void operator()(Index i) const {
    Index* place = table.first_of(i);
    const auto add = [&](Index j) {
      *place = j;
      place += table.entry_stride;
    };
    counts[i] = for_each_listed(list, i, add);
    for (Index count = counts[i]; count % Verlet::row_unit != 0; ++count) add(i);
  }
};

}  // namespace cellglass::detail
