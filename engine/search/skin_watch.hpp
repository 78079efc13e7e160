// Noticing that a Verlet list has gone stale.
#pragma once

#include "engine/device/atomics.hpp"
#include "engine/search/structure_info.hpp"
#include "engine/space/grid.hpp"

namespace cellglass {

/// Two particles that have each moved under half the skin cannot have crossed it between them.
struct SkinWatch {
  const Position* anchors = nullptr;  ///< null if there is no list
  float limit_squared = 0;
  std::uint32_t* stale = nullptr;

  CELLGLASS_HD void check(const Space& space, Index i, const Position& now) const {
    const Position anchor = load(anchors + i);
    const Vec3 moved = space.separation(now, anchor);
    if (dot(moved, moved) > limit_squared || now.id != anchor.id) atomic_store(*stale, 1);
  }
};

/// For a pass that also moves the particles, and so can start the next build for nothing. With a list it checks the
/// skin, and passes take turns with two flags, since no kernel can both clear a flag and set it. With cells it counts.
struct PassWatch : SkinWatch {
  std::uint32_t* last_turns_flag = nullptr;
  std::uint32_t* age = nullptr;
  Grid grid;
  std::uint32_t* counts = nullptr;

  CELLGLASS_HD void note(const Space& space, Index i, const Position& moved) const {
    if (counts != nullptr && space.holds(moved)) add_one(counts, grid.index_of(grid.cell_of(moved)));
    if (anchors == nullptr) return;
    check(space, i, moved);
    if (i != 0) return;
    *last_turns_flag = 0;
    ++*age;
  }
};

}  // namespace cellglass
