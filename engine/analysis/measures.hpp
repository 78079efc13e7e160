// What each particle's bonds say about it: coordination, order and clusters. A bond is a pair within a given length.
#pragma once

#include "engine/search/search.hpp"

namespace cellglass {

/// q4, q6, psi6, cluster, cluster_size and coordination; and for 2 to 16 species, coordination_O and its like.
std::vector<std::string> measure_names(const Particles& particles);
inline bool is_measure(std::string_view name) {
  return name == "q4" || name == "q6" || name == "psi6" || name == "cluster" || name == "cluster_size" ||
         name.starts_with("coordination");
}

/// Queues the kernels that write the columns of these names, and passes over any name that is no measure. A column
/// holds until the particles are next reordered. `bond_length` is reduced to the largest that the box allows.
///
/// - q4 and q6 are Steinhardt's order parameters, and psi6 the modulus of the hexatic one in the plane of x and y. They
///   are NaN for a particle with no bonds.
/// - cluster is the lowest id among the particles that a chain of bonds leads to.
void measure(const Search& search, std::span<const std::string> names, double bond_length);

}  // namespace cellglass
