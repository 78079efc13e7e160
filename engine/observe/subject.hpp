// The parts of a simulation that can be looked at.
#pragma once

#include "engine/physics/model.hpp"
#include "engine/search/search.hpp"
#include "engine/space/partition.hpp"

namespace cellglass {

struct Subject {
  const Search& search;
  const Partition* partition;  ///< null if there is none
  const Clock* clock;          ///< in device memory
  Radii radii;
};

}  // namespace cellglass
