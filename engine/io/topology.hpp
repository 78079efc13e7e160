// Names for a trajectory that has none, and a choice among its species.
#pragma once

#include "engine/io/trajectory.hpp"

namespace cellglass {

/// Applies the options `topology` and `species` to every frame.
std::unique_ptr<Trajectory> with_species(std::unique_ptr<Trajectory> trajectory, const ReadOptions& options);

}  // namespace cellglass
