// A table that tells a sample, from its leading bits, the few edges that it could lie among.
#pragma once

#include <span>
#include <vector>

#include "engine/containers/bin_search.hpp"

namespace cellglass {

/// A float's bits rise with it, logarithmically. Adding a large offset first makes them rise evenly instead, so one
/// formula suits both kinds of edges and those between. Any offset gives the right bin; a good one gives it sooner.
struct BinGuide {
  float offset;
  std::int32_t lowest_bits, highest_bits;
  int shift;
  Index first_slot;

  /// Appends at most `slots` entries to `table`. There must be fewer than 65,535 levels.
  template <class Sample>
  static BinGuide fitted_to(std::span<const Sample> levels, Index slots, std::vector<std::uint32_t>& table);

  /// It never falls as the sample rises.
  template <class Sample>
  CELLGLASS_HD Index slot_of(Sample sample) const {
    const std::int32_t bits = clamped(bits_of(static_cast<float>(sample) + offset), lowest_bits, highest_bits);
    return static_cast<Index>(bits - lowest_bits) >> shift;
  }

  /// How many levels are at or below the sample; for NaN, one more than there are.
  /// An entry holds the number of levels in earlier slots, and above that the number in its own.
  template <class Sample>
  CELLGLASS_HD Index rank_of(Sample sample, const std::uint32_t* table, const Sample* levels, Index bins) const {
    const std::uint32_t entry = table[first_slot + slot_of(sample)];
    Index rank = entry & 0xFFFF;
    for (Index unsure = entry >> 16; unsure > 0;) {
      const Index half = unsure / 2;
      const bool reached = sample >= levels[rank + half];
      rank += reached ? half + 1 : 0;
      unsure = reached ? unsure - half - 1 : half;
    }
    return sample == sample ? rank : bins + 2;  // NOLINT(misc-redundant-expression): false for NaN
  }
};

CELLGLASS_HD Index counter_of_rank(Index rank, Index bins) {
  return rank == 0 ? bins + static_cast<Index>(Outlier::below) : rank <= bins ? rank - 1 : rank;
}

}  // namespace cellglass
