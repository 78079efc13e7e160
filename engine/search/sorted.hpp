// The cell list made by a radix sort of the cells' keys along a space-filling curve.
#pragma once

#include "engine/search/cell_runs.hpp"
#include "engine/search/index.hpp"

namespace cellglass {

class Sorted {
 public:
  static constexpr const char* name = "sorted";

  struct alignas(8) Bounds {
    Index begin, end;
  };

  struct View {
    Grid grid;
    const Bounds* bounds;  ///< by row-major cell, whatever the curve
    CellRuns runs;

    template <class Visit>
    CELLGLASS_HD Index for_each_near(const Position& p, Visit visit) const {
      Index candidates = 0;
      grid.for_each_cell(p, [&](Cell cell) { candidates += for_each_member(grid.index_of(cell), visit); });
      return candidates;
    }
    template <class Visit>
    CELLGLASS_HD Index for_each_candidate(Index /*i*/, const Position& p, Visit visit) const {
      return for_each_near(p, visit) - 1;
    }

    template <class Visit>
    CELLGLASS_HD Index for_each_member(Index key, Visit visit) const {
      const Bounds cell = bounds[key];
      return runs.visit(cell.begin, cell.end, visit);
    }

    CELLGLASS_HD Index keys() const { return static_cast<Index>(grid.cell_count()); }
    CELLGLASS_HD Index key_of(Index /*i*/, const Position& p) const { return grid.index_of(grid.cell_of(p)); }
    CELLGLASS_HD Cell cell_at(Index key) const { return grid.cell_at(key); }
    CELLGLASS_HD StridedSpan<Index> row(Index key) const { return runs.row(bounds[key].begin, bounds[key].end); }
    CELLGLASS_HD const Index* content() const { return runs.content; }

    auto arrays() const { return std::tuple(bounds, runs.content); }
    RowLayout layout() const { return {keys(), &bounds->begin, &bounds->end, sizeof(Index), sizeof(Bounds)}; }
  };

  Sorted(const IndexedPoints& points, const SearchOptions& options);

  void build();
  static bool grow(const Fault& /*fault*/) { return false; }
  View view() const { return {grid_, bounds_.data(), {order_.data(), reorder_}}; }
  View cells() const { return view(); }
  std::vector<ArrayInfo> arrays() const;
  StructureInfo describe() const;

  const Curve& curve() const { return curve_; }
  /// One for each entry of the content, in rising order.
  const std::uint64_t* sorted_keys() const { return sorted_keys_.data(); }

 private:
  IndexedPoints points_;
  bool reorder_;
  Grid grid_;
  Curve curve_;
  Buffer<std::uint64_t> keys_, sorted_keys_;
  Buffer<Index> indices_, order_;
  Buffer<Bounds> bounds_;
};

}  // namespace cellglass
