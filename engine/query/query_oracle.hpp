// The answer to one query by brute force in float64, with no structure and no sifting.
#pragma once

#include "engine/query/query.hpp"

namespace cellglass {

/// Every array is in the host's memory.
struct QueryOracle {
  Numbers points, radii;
  Lattice lattice;
  Within query;

  /// In rising order. A point comes once for each of its images that is a neighbour.
  std::vector<Index> within(Index row) const;
  std::vector<Index> nearest(Index row, Index k) const;
};

}  // namespace cellglass
