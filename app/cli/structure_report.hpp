// What `inspect` reports of species and of structure.
#pragma once

#include "app/cli/output.hpp"
#include "engine/analysis/pair_counts.hpp"
#include "engine/analysis/rounding.hpp"

namespace cellglass {

/// Adds `species`, `species_pairs` and `coordination`.
void report_species(Json& result, const Search& search, const Rounding& rounding);
void report_species(Json& result, const ParticleData& data, std::span<const Pair> all);
/// Adds `measures`, with the mean of each, and `clusters` if those are among them.
void report_measures(Json& result, const Search& search, std::span<const std::string> names, double bond_length);
void write_pair_distribution(ByteWriter file, const ExactPairDistribution& distribution, std::size_t bins);

}  // namespace cellglass
