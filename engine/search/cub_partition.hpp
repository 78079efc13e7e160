// A cell list from many particles in no order, on a GPU. Scattered straight to their cells, they would each cost a trip
// to memory. So they first go to a few thousand parts, each a range of cells, and one block then sorts each part.
#pragma once

#include "engine/containers/association.hpp"
#include "engine/search/sieve.hpp"
#include "engine/space/carrier.hpp"
#include "engine/space/grid.hpp"

namespace cellglass {

struct PartitionArrays {
  Grid grid;
  Carrier carrier;
  Sieve sieve;
  AssociationView<> cells;
  std::uint32_t* counts;  ///< for each cell; zero before and after
  Index particles;
};

/// Whether a part's cells and particles can be sorted in shared memory.
bool suits_partition(Index particles, Index cells);
/// Queues the whole build, with the reordering.
void partition_and_sort(Device& device, const PartitionArrays& arrays);

}  // namespace cellglass
