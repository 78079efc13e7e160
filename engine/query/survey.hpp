// One pass over a caller's points, which checks them and finds how far they spread.
#pragma once

#include "engine/query/lattice.hpp"
#include "engine/query/numbers.hpp"

namespace cellglass {

/// Squares of lengths must stay within float64.
inline constexpr double longest_length = 1e100, shortest_length = 1e-100;

struct Survey {
  /// Round the points, after taking away any part of each that lies along the periodic edges.
  Vec3d low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  double magnitude = 0;  ///< of the largest number that arises in bringing a point into a periodic box
  double largest_radius = 0, sum_of_radii = 0;
  Index first_bad = no_index;
};

/// Waits. Throws InputError, naming the first point or radius that cannot be used. `noun` is "point" or "query".
Survey survey_points(Device& device, const Numbers& points, const Numbers& radii, const Lattice& lattice,
                     const char* noun);

/// A few of the points, on the host.
class PointSample {
 public:
  /// Waits.
  PointSample(Device& device, const Numbers& points);

  /// About the distance between neighbours where the points are densest. It errs low.
  double spacing() const;
  /// Zero unless there are many points, and they fill a box evenly.
  double even_volume_each() const;

 private:
  std::size_t rows_;
  int dimensions_;
  Index stride_;
  std::vector<Vec3d> sample_;
};

}  // namespace cellglass
