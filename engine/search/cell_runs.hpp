// Walking a cell list whose content is grouped by cell.
#pragma once

#include "engine/core/portable.hpp"

namespace cellglass {

/// The slots from `begin` up to, but not including, `end`.
struct Span {
  Index begin, end;
};

/// Once the particles have been reordered to match `content`, entry k is simply particle k, and needs no load.
struct CellRuns {
  Index* content = nullptr;
  bool reordered = true;

  CELLGLASS_HD StridedSpan<Index> row(Index begin, Index end) const { return {content + begin, end - begin}; }

  CELLGLASS_HD Index particle_at(Index entry) const { return reordered ? entry : content[entry]; }

  const char* content_heading() const {
    return reordered ? "content: indices before reorder" : "content: indices in memory";
  }

  /// Visits the particles of entries `begin` to `end`, and returns how many there are.
  template <class Visit>
  CELLGLASS_HD Index visit(Index begin, Index end, Visit& visit_particle) const {
    if (reordered) {
      for (Index j = begin; j < end; ++j) visit_particle(Index{j});
    } else {
      for (Index k = begin; k < end; ++k) visit_particle(content[k]);
    }
    return end - begin;
  }
};

}  // namespace cellglass
