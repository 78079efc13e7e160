// Neighbours by brute force in float64, on the original coordinates: what the structures are checked against.
#pragma once

#include "engine/search/search.hpp"

namespace cellglass {

/// A pair within this share of the cutoff is borderline: float32 may judge it either way.
inline constexpr double borderline = 1e-5;

class Oracle {
 public:
  /// Checks every particle if that takes no more than `most_tests` distances, and otherwise an even sample.
  Oracle(std::span<const Vec3d> points, const Box& box, double cutoff, std::uint64_t most_tests = 400'000'000);

  /// Whether the search finds every pair that is clearly within the cutoff, none that is clearly beyond, and none
  /// twice. "Clearly" allows 1e-5 of the cutoff, however coarse the positions are.
  bool agrees_with(const Search& search) const;

  Index particles_checked() const { return checked_; }

 private:
  Index stride_, checked_;
  std::vector<Pair> certain_, possible_;
};

}  // namespace cellglass
