// The cell list whose cells live in a block map, so that memory follows the particles and empty space costs nothing.
#pragma once

#include "engine/containers/block_map.hpp"
#include "engine/search/cell_runs.hpp"
#include "engine/search/index.hpp"

namespace cellglass {

class Sparse {
 public:
  static constexpr const char* name = "sparse";

  /// Keys are places among the stored cells.
  struct View {
    Grid grid;
    BlockTable table;
    const Index* offsets;
    CellRuns runs;

    /// A run of cells along x is adjacent in memory for as long as it stays in one block.
    template <class Visit>
    CELLGLASS_HD Index for_each_near(const Position& p, Visit visit) const {
      Index candidates = 0;
      grid.for_each_run(p, [&](Cell cell, int length) {
        while (length > 0) {
          const int in_block = min(length, table.edge() - (cell.x & (table.edge() - 1)));
          const Index key = table.locate(cell);
          if (key != no_index) candidates += runs.visit(offsets[key], offsets[key + in_block], visit);
          cell.x += in_block;
          length -= in_block;
        }
      });
      return candidates;
    }
    template <class Visit>
    CELLGLASS_HD Index for_each_candidate(Index /*i*/, const Position& p, Visit visit) const {
      return for_each_near(p, visit) - 1;
    }

    template <class Visit>
    CELLGLASS_HD void for_each_member(Index key, Visit visit) const {
      runs.visit(offsets[key], offsets[key + 1], visit);
    }

    CELLGLASS_HD Index keys() const { return table.capacity * cells_per_block; }
    CELLGLASS_HD Index key_of(Index /*i*/, const Position& p) const { return table.locate(grid.cell_of(p)); }
    CELLGLASS_HD Cell cell_at(Index key) const { return table.cell_at(key); }
    CELLGLASS_HD StridedSpan<Index> row(Index key) const { return runs.row(offsets[key], offsets[key + 1]); }
    CELLGLASS_HD const Index* content() const { return runs.content; }

    auto arrays() const { return std::tuple(table, offsets, runs.content); }
    RowLayout layout() const { return RowLayout::from_offsets(offsets, keys()); }
  };

  Sparse(const IndexedPoints& points, const SearchOptions& options);

  void build();
  bool grow(const Fault& fault);
  View view() const { return {grid_, map_.view().table, map_.view().values, {content_.data(), reorder_}}; }
  View cells() const { return view(); }
  std::vector<ArrayInfo> arrays() const;
  StructureInfo describe() const;

 private:
  IndexedPoints points_;
  bool reorder_;
  Grid grid_;
  BlockMap<Index> map_;  ///< a cell's value is its count, and after the scan its offset
  Buffer<Index> content_;
};

}  // namespace cellglass
