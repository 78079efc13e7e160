// The one part of a partition that needs neighbours: who lies within the cutoff of another rank.
#pragma once

#include "engine/search/search.hpp"
#include "engine/space/partition.hpp"

namespace cellglass {

/// Queues the whole partition of the current particles: owners, halos and send lists.
void update_partition(Partition& partition, const Search& search);

}  // namespace cellglass
