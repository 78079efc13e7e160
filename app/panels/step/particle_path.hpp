// The entries that belong to one particle, found from the arrays' descriptions and contents. It draws nothing.
#pragma once

#include "engine/observe/inspection.hpp"

namespace cellglass {

struct ArrayEntry {
  std::size_t array = 0;  ///< a place in Inspection::arrays
  std::size_t place = 0;

  bool operator==(const ArrayEntry&) const = default;
};

struct ParticlePath {
  struct Hop {
    ArrayEntry entry;
    std::string label;
  };

  Position position;      ///< its newest
  std::vector<Hop> hops;  ///< at most one in each array, in the order of arrays_in_order()
};

/// Places in Inspection::arrays, in the order in which a step finishes them.
std::vector<std::size_t> arrays_in_order(const Inspection& inspection);

/// Nothing if the particle is not among those that were copied. An array that still holds the last step's values is
/// left out, unless the particle's place in it is known already, as that of its counter is.
std::optional<ParticlePath> path_of(const Inspection& inspection, bool is_before_reorder, ParticleId id);

/// A particle worth following: the nearest to `eye` of those that have just changed cell, or else of all.
std::optional<ParticleId> example_particle(const Inspection& inspection, bool is_before_reorder, const Grid& grid,
                                           const Box& box, Vec3d eye);

/// The particle that an entry stands for, by its value or else its place. Null if none, or if its value is out of date.
const Position* particle_of(const Inspection& inspection, ArrayEntry entry);
/// False for a slot that no row reaches, whose value means nothing.
bool is_in_use(const Inspection& inspection, ArrayEntry entry);
/// The cell whose row an entry bounds.
std::optional<Cell> cell_of(const Inspection& inspection, ArrayEntry entry);

/// The rows that an array bounds; null if it bounds none.
const Inspection::Rows* rows_bounded_by(const Inspection& inspection, std::size_t array);

inline bool is_an_index(ArrayInfo::Meaning meaning) {
  return meaning == ArrayInfo::Meaning::next_particle || meaning == ArrayInfo::Meaning::current_particle;
}

/// The copy of the particles that such an index leads into.
inline const std::vector<Position>& indexed_by(const Inspection& inspection, ArrayInfo::Meaning meaning) {
  return meaning == ArrayInfo::Meaning::next_particle ? inspection.next : inspection.current;
}

}  // namespace cellglass
