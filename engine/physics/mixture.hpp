// The table of a Lennard-Jones mixture, as its parameters name it and as its kernels read it.
#pragma once

#include "engine/physics/model.hpp"
#include "engine/search/simd_search.hpp"

namespace cellglass {

/// Such as "sigma_ab", for species 0 and 1 in either order. `what` is epsilon, sigma or cutoff.
std::string pair_parameter(std::string_view what, int one, int other);

/// One pair of species. With r^-6 as s, its virial r·f is s(push·s - pull), and its energy (r·f - pull·s - shift) / 12.
struct alignas(16) PairTerms {
  float push;  ///< 48 ε σ^12
  float pull;  ///< 24 ε σ^6
  float cutoff_squared;
  float shift;  ///< 12 times the energy at the cutoff, or 0

  bool operator==(const PairTerms&) const = default;
};

struct MixtureTable {
  const PairTerms* terms;  ///< a row of most_model_species for each species
  int species;
  /// Null if there are at most two species and their ids come in two runs, so that a position tells its own species.
  const std::uint32_t* species_by_id;
  ParticleId first_b;

  CELLGLASS_HD const PairTerms* row_of(ParticleId id) const {
    return terms + most_model_species * (species_by_id != nullptr ? species_by_id[id] : id >= first_b ? 1 : 0);
  }
};

/// Over one atom's neighbours.
struct MixtureSums {
  Vec3 force;
  float virial = 0;
  float attraction = 0;  ///< the sum of pull·s + shift
};

/// The CPU's tuned twin, several pairs at a time. It adds the neighbours among the candidates, which leave the probe
/// itself out, and returns how many they are.
int add_mixture(const Probe& probe, StridedSpan<const Index> candidates, const MixtureTable& table, MixtureSums& sums);

}  // namespace cellglass
