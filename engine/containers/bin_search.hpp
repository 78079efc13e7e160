// How a sample finds its bin among arbitrary edges. The idea is that of CUB's SearchTransform.
#pragma once

#include "engine/core/portable.hpp"

namespace cellglass {

/// Counters that follow a histogram's bins, so that every sample is counted somewhere.
enum class Outlier : std::uint8_t { below, above, nan };
inline constexpr Index outlier_counters = 3;

struct Bin {
  Index counter;  ///< the bin if valid, and otherwise the number of bins plus the Outlier
  bool valid;
};

struct IgnoreComparisons {
  CELLGLASS_HD void operator()(Index /*level*/, bool /*at_or_above*/) const {}
};

/// Bin k is [levels[k], levels[k + 1]). `levels` is anything that can be indexed from 0 to `bins`, in rising order.
/// `witness(level, at_or_above)` hears of each comparison.
template <class Levels, class Sample, class Witness = IgnoreComparisons>
CELLGLASS_HD Bin find_bin(const Levels& levels, Index bins, Sample sample, Witness witness = {}) {
  const auto outlier = [&](Outlier kind) { return Bin{bins + static_cast<Index>(kind), false}; };
  const auto reaches = [&](Index level) {
    const bool at_or_above = sample >= levels[level];
    witness(level, at_or_above);
    return at_or_above;
  };
  if (!reaches(0)) return outlier(sample < levels[0] ? Outlier::below : Outlier::nan);
  if (reaches(bins)) return outlier(Outlier::above);
  Index low = 0;
  Index high = bins;
  while (high - low > 1) {
    const Index middle = (low + high) / 2;
    if (reaches(middle)) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return {low, true};
}

}  // namespace cellglass
