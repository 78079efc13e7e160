// The radial distribution function g(r), which asks the structure for neighbours out to a radius of its own.
#pragma once

#include "engine/containers/histogram.hpp"
#include "engine/search/search.hpp"

namespace cellglass {

/// The lowest and highest tick of any particle, along each axis.
struct TickRange {
  Vector3<std::uint32_t> low{~0U, ~0U, ~0U}, high;

  CELLGLASS_HD friend TickRange operator+(const TickRange& a, const TickRange& b) {
    return {{min(a.low.x, b.low.x), min(a.low.y, b.low.y), min(a.low.z, b.low.z)},
            {max(a.high.x, b.high.x), max(a.high.y, b.high.y), max(a.high.z, b.high.z)}};
  }
};

/// g is the pairs counted, over those of an ideal gas in the same region, edges and all. The region is the box along
/// periodic and walled axes, and the particles' extent along open ones.
class PairDistribution {
 public:
  static constexpr Index bins = 160;

  /// `radius` is reduced to the largest that the box allows.
  PairDistribution(const Search& search, double radius);

  /// Queues a count of the distances from up to `most_centres` particles: a fresh random sample each time.
  void count(const Search& search, Index most_centres);
  const Histogram<float>& histogram() const { return histogram_; }
  double radius() const { return histogram_.edges()[0].levels().back(); }
  /// In the last count.
  Index centres() const { return centres_; }
  /// In device memory, for those who copy it back with the counters.
  const TickRange* extent() const { return extent_.data(); }

  /// Takes in a host copy of the counters. Older counts keep `memory` of their weight. The first form waits.
  void add(std::span<const std::uint32_t> counters, double memory = 1);
  void add(std::span<const std::uint32_t> counters, double memory, const TickRange& extent);
  /// The middle of a bin, and g there.
  double r(Index bin) const { return (bin + 0.5) * radius() / bins; }
  double g(Index bin) const;

 private:
  void fit_ideal_gas(Vec3d filled);

  Histogram<float> histogram_;
  Buffer<TickRange> extent_;
  Box box_;
  Index particles_ = 0, centres_ = 0;
  std::uint64_t draws_ = 0;
  Vec3d filled_;                        ///< the share of each edge that the ideal gas was fitted to
  std::array<double, bins> chances_{};  ///< that two of its particles are a bin's distance apart
  std::array<double, bins> sums_{}, ideal_sums_{};
};

}  // namespace cellglass
