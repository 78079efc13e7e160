// The edges of a histogram's bins, checked once so that kernels can trust them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/core/portable.hpp"

namespace cellglass {

inline constexpr Index most_bins = 65536;

/// n levels give n - 1 bins, each [low, high), the last too. Sample is float or std::int32_t.
template <class Sample>
class Edges {
 public:
  /// Throws InputError unless there are 2 to 65,537 finite levels that never fall, with the last above the first.
  explicit Edges(std::vector<Sample> levels);

  /// The levels lie exactly where CUB's HistogramEven moves from one bin to the next.
  static Edges even(Sample low, Sample high, Index bins);
  static Edges logarithmic(Sample low, Sample high, Index bins);
  /// Edges that would put about as many in each bin, judged from `counts` over these edges.
  Edges quantiles(std::span<const std::uint32_t> counts, Index bins) const;

  const std::vector<Sample>& levels() const { return levels_; }
  Index bins() const { return static_cast<Index>(levels_.size() - 1); }
  /// Whether a bin can be found by arithmetic, with no search.
  bool is_even() const { return even_; }

  bool operator==(const Edges&) const = default;

 private:
  std::vector<Sample> levels_;
  bool even_ = false;
};

extern template class Edges<float>;
extern template class Edges<std::int32_t>;

}  // namespace cellglass
