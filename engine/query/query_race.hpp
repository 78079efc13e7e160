// Times every structure on one query, and checks a sample of each answer by brute force in float64.
#pragma once

#include "engine/query/query.hpp"
#include "engine/search/standings.hpp"

namespace cellglass {

/// Its arrays are in the device's memory.
struct RacedQuery {
  Numbers points;
  Lattice lattice;
  Numbers radii;
  Within within;      ///< for the k nearest, only its queries count
  Index nearest = 0;  ///< k, or zero for everything within the radius
  bool lists = true;  ///< or else only counts
};

/// A build runs from the caller's array, and a query ends with the answer in the caller's order. An entry's `pairs` are
/// the entries of its answer.
RaceReport race_query(Device& device, const RacedQuery& query, double queries_per_build = 1,
                      const Progress& progress = {});

}  // namespace cellglass
