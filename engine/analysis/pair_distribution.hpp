// The radial distribution function g(r), which asks the structure for neighbours out to a radius of its own.
#pragma once

#include "engine/analysis/summary.hpp"

namespace cellglass {

class PairDistribution {
 public:
  static constexpr Index bins = 160;

  /// `radius` is reduced to the largest that the box allows.
  PairDistribution(const Search& search, double radius);

  /// Queues a count of the distances from up to `most_centres` particles, spread through memory.
  void count(const Search& search, Index most_centres);
  const Histogram<float>& histogram() const { return histogram_; }
  double radius() const { return histogram_.edges()[0].levels().back(); }

  /// Takes in a host copy of the counters. Older counts keep `memory` of their weight.
  void add(std::span<const std::uint32_t> counters, double memory = 1);
  /// The middle of a bin, and g there.
  double r(Index bin) const { return (bin + 0.5) * radius() / bins; }
  double g(Index bin) const;

 private:
  Histogram<float> histogram_;
  int dimensions_;
  double ideal_ = 0;  ///< centres times the density of others, in the last count
  double ideal_sum_ = 0;
  std::array<double, bins> sums_{};
};

}  // namespace cellglass
