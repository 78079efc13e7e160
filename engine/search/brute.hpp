// No structure at all: every particle is a candidate. It is the O(N²) truth that the others must match.
#pragma once

#include "engine/core/errors.hpp"
#include "engine/search/index.hpp"

namespace cellglass {

class Brute {
 public:
  static constexpr const char* name = "brute";
  static constexpr Index most_particles = 131072;

  /// To the panels it is one cell, with no content array.
  struct View {
    Grid grid;
    Index count;

    template <class Visit>
    CELLGLASS_HD Index for_each_near(const Position& /*p*/, Visit visit) const {
      for_each_member(0, visit);
      return count;
    }
    template <class Visit>
    CELLGLASS_HD Index for_each_candidate(Index /*i*/, const Position& p, Visit visit) const {
      return for_each_near(p, visit) - 1;
    }

    template <class Visit>
    CELLGLASS_HD void for_each_member(Index /*key*/, Visit visit) const {
      for (Index j = 0; j < count; ++j) visit(Index{j});
    }

    CELLGLASS_HD static Index keys() { return 1; }
    CELLGLASS_HD static Index key_of(Index /*i*/, const Position& /*p*/) { return 0; }
    CELLGLASS_HD static Cell cell_at(Index /*key*/) { return {}; }
    CELLGLASS_HD StridedSpan<Index> row(Index /*key*/) const { return {nullptr, count}; }
    CELLGLASS_HD static const Index* content() { return nullptr; }
  };

  Brute(const IndexedPoints& points, const SearchOptions& options)
      : points_(points), grid_(points.box(), options.cutoff, HUGE_VAL) {
    if (points.size() > most_particles) throw CapacityError("brute force is limited to 131,072 particles");
  }

  void build() { points_.reorder(nullptr); }
  static bool grow(const Fault& /*fault*/) { return false; }
  View view() const { return {grid_, points_.size()}; }
  View cells() const { return view(); }
  static std::vector<ArrayInfo> arrays() { return {}; }
  static StructureInfo describe() {
    return {.name = name,
            .summary =
                "Brute force builds nothing. Every particle tests every other, so twice the particles is about four "
                "times the work.",
            .has_cells = false};
  }

 private:
  IndexedPoints points_;
  Grid grid_;
};

}  // namespace cellglass
