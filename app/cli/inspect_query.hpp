// The part of `inspect` that a simulation's search cannot answer: other queries, and cutoffs over half the box.
#pragma once

#include "app/cli/output.hpp"

namespace cellglass {

/// Of one frame, in float64. It also writes any --pairs.
Json inspect_by_query(const Arguments& arguments, const Recipe& recipe);

/// The same crystal in a box of several cells, which is at least twice as wide as its cutoff.
Recipe supercell_of(Recipe recipe);

}  // namespace cellglass
