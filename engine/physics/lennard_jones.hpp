// The Lennard-Jones energy of particles that no simulation is moving.
#pragma once

#include "engine/physics/totals.hpp"
#include "engine/search/search.hpp"

namespace cellglass {

/// Waits. The potential and virial for σ = ε = 1, truncated at the search's cutoff, with no shift and no tail.
Totals lennard_jones_totals(const Search& search);

}  // namespace cellglass
