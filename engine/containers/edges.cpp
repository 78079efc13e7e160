#include "engine/containers/edges.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

void check_bins(std::size_t bins) {
  if (bins < 1 || bins > most_bins) throw InputError(concatenated("a histogram has 1 to 65,536 bins, not ", bins));
}

void check_ends(double low, double high) {
  if (!std::isfinite(low) || !std::isfinite(high) || low >= high) {
    throw InputError(concatenated("histogram edges must rise between finite ends, not from ", low, " to ", high));
  }
}

/// The least Sample that is not below `level`, which for integers is where the bin really starts.
template <class Sample>
Sample first_sample_from(double level) {
  return static_cast<Sample>(std::is_integral_v<Sample> ? std::ceil(level) : level);
}

/// The least float in (low, high] at which a rising predicate holds, or `high`.
template <class Predicate>
float first_float_where(float low, float high, Predicate holds) {
  for (float middle = std::midpoint(low, high); middle != low && middle != high; middle = std::midpoint(low, high)) {
    (holds(middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace

template <class Sample>
Edges<Sample>::Edges(std::vector<Sample> levels) : levels_(std::move(levels)) {
  check_bins(std::max<std::size_t>(levels_.size(), 1) - 1);
  for (std::size_t k = 1; k < levels_.size(); ++k) {
    if (levels_[k - 1] <= levels_[k]) continue;
    throw InputError(concatenated("histogram edges must be in rising order, but edge ", k - 1, " is ", levels_[k - 1],
                                  " and edge ", k, " is ", levels_[k]));
  }
  check_ends(levels_.front(), levels_.back());
}

template <class Sample>
Edges<Sample> Edges<Sample>::even(Sample low, Sample high, Index bins) {
  check_bins(bins);
  check_ends(low, high);
  std::vector<Sample> levels(bins + 1, high);
  levels[0] = low;
  bool by_arithmetic = true;
  if constexpr (std::is_integral_v<Sample>) {
    const std::int64_t range = std::int64_t{high} - low;
    for (Index k = 1; k < bins; ++k) levels[k] = static_cast<Sample>(low + (k * range + bins - 1) / bins);
    by_arithmetic = range <= std::numeric_limits<Sample>::max();
  } else {
    const float scale = static_cast<float>(bins) / (high - low);
    if (!std::isnormal(scale)) throw InputError(concatenated("float32 cannot divide ", low, " to ", high, " evenly"));
    const auto scaled = [&](float sample) { return (sample - low) * scale; };
    for (Index k = 1; k < bins; ++k) {
      levels[k] = first_float_where(low, high, [&](float sample) { return scaled(sample) >= static_cast<float>(k); });
    }
    // Rounding can carry the last float below the top into a bin that does not exist.
    by_arithmetic = scaled(std::nextafter(high, low)) < static_cast<float>(bins);
  }
  Edges edges(std::move(levels));
  edges.even_ = by_arithmetic;
  return edges;
}

template <class Sample>
Edges<Sample> Edges<Sample>::logarithmic(Sample low, Sample high, Index bins) {
  check_bins(bins);
  check_ends(low, high);
  if (low <= 0) throw InputError(concatenated("logarithmic edges must start above 0, not at ", low));
  std::vector<Sample> levels(bins + 1, high);
  const double ratio = static_cast<double>(high) / low;
  for (Index k = 0; k < bins; ++k) levels[k] = first_sample_from<Sample>(low * std::pow(ratio, double(k) / bins));
  return Edges(std::move(levels));
}

template <class Sample>
Edges<Sample> Edges<Sample>::quantiles(std::span<const std::uint32_t> counts, Index bins) const {
  check_bins(bins);
  counts = counts.first(this->bins());
  std::vector<double> below(counts.size() + 1);
  std::inclusive_scan(counts.begin(), counts.end(), below.begin() + 1, std::plus<>(), 0.0);
  if (below.back() == 0) return even(levels_.front(), levels_.back(), bins);

  std::vector<Sample> levels(bins + 1, levels_.back());
  levels[0] = levels_.front();
  for (Index k = 1; k < bins; ++k) {
    const double wanted = below.back() * k / bins;
    const auto bin = std::ranges::upper_bound(below, wanted) - below.begin() - 1;
    const double share = (wanted - below[bin]) / counts[bin];
    levels[k] = first_sample_from<Sample>(std::lerp<double, double>(levels_[bin], levels_[bin + 1], share));
  }
  return Edges(std::move(levels));
}

template class Edges<float>;
template class Edges<std::int32_t>;

}  // namespace cellglass
