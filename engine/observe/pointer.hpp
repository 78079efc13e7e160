// What someone is pointing at, and what the device finds there.
#pragma once

#include <string>
#include <variant>

#include "engine/containers/histogram.hpp"
#include "engine/search/neighbourhood.hpp"
#include "engine/space/grid.hpp"

namespace cellglass {
namespace pointer {

/// One particle, wherever in memory it lies.
struct ById {
  ParticleId id = 0;
  bool operator==(const ById&) const = default;
};
/// Whichever particle lies at this index of the newest positions.
struct ByIndex {
  Index index = 0;
  bool operator==(const ByIndex&) const = default;
};
/// A cell, and the particles in it.
struct AtCell {
  Cell cell;
  bool operator==(const AtCell&) const = default;
};
/// The particles whose quantity, one of quantities_of(), is in [low, high).
struct ByQuantity {
  std::string name;
  double low = 0, high = 0;
  bool operator==(const ByQuantity&) const = default;
};
/// The particles of the cells whose occupancy is in [low, high).
struct ByOccupancy {
  double low = 0, high = 0;
  bool operator==(const ByOccupancy&) const = default;
};

}  // namespace pointer

using Pointer = std::variant<std::monostate, pointer::ById, pointer::ByIndex, pointer::AtCell, pointer::ByQuantity,
                             pointer::ByOccupancy>;

inline bool is_nothing(const Pointer& at) { return std::holds_alternative<std::monostate>(at); }
/// As a histogram's bar is. In the middle of a step no histogram is counted, so a range then lights nothing.
inline bool is_range(const Pointer& at) {
  return std::holds_alternative<pointer::ByQuantity>(at) || std::holds_alternative<pointer::ByOccupancy>(at);
}

/// What a pointer lights: its particles, and the cells that hold them.
struct Lit {
  static constexpr Index most_flagged = 1024;

  Index particles = 0;
  Index cells = 0;  ///< that hold them; only between steps

  // Of one particle.
  Index index = no_index;  ///< in the newest positions; no_index unless one particle is pointed at, and exists
  ParticleId id = 0;
  Tally tally;                        ///< only between steps
  float samples[most_channels] = {};  ///< the same

  // Of a cell, or of that one particle's. In the middle of a step, particles count where they are now.
  bool has_cell = false;
  Cell cell;
  Index occupancy = 0;
  Index key = no_index;  ///< its row in the structure's cells; no_index if it has none, or in the middle of a step
  std::uint64_t curve_key = 0;  ///< in `sorted`, between steps, unless the cell is empty

  std::uint32_t flags[most_flagged / 32] = {};  ///< a bit for each of the first indices

  Index bucket = no_index;  ///< the cell's, in `hashed`, between steps

  bool flags_index(Index i) const { return i < most_flagged && (flags[i / 32] >> i % 32 & 1) != 0; }
};

}  // namespace cellglass
