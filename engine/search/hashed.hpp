// The spatial hash: a cell list whose rows are buckets. Any number of cells may share a bucket, so its memory follows
// the particles, however large the box.
#pragma once

#include "engine/containers/association.hpp"
#include "engine/search/cell_runs.hpp"
#include "engine/search/index.hpp"

namespace cellglass {

class Hashed {
 public:
  static constexpr const char* name = "hashed";

  CELLGLASS_HD static bool is_in_run(Cell cell, Cell first, int length) {
    const Cell apart = cell - first;
    return (apart.y | apart.z) == 0 && static_cast<Index>(apart.x) < static_cast<Index>(length);
  }

  /// What the two views share.
  struct Table {
    Grid grid;
    Index buckets;
    const std::uint32_t* offsets;
    CellRuns runs;
    const Position* positions;  ///< as the build left them

    /// A step in y or z goes an irrational share of the way round the table, φ - 1 or √2 - 1, so nearby rows land far
    /// apart. Cells along x take adjacent buckets, so a run of them is still one loop. And since the hash is linear,
    /// particles that are adjacent in memory read adjacent buckets, wherever they are in space.
    CELLGLASS_HD Index bucket_of(Cell cell) const {
      const std::uint32_t share =
          static_cast<std::uint32_t>(cell.y) * 0x9E3779B9U + static_cast<std::uint32_t>(cell.z) * 0x6A09E667U;
      const Index bucket = static_cast<Index>(std::uint64_t{share} * buckets >> 32) + cell.x;
      return bucket < buckets ? bucket : bucket % buckets;
    }

    /// Calls `visit(begin, end)` with the entries of the buckets of a run of cells. No bucket comes twice.
    template <class Visit>
    CELLGLASS_HD void for_each_span_of(Cell first, int length, Visit visit) const {
      Index bucket = bucket_of(first);
      for (Index left = min<Index>(length, buckets); left > 0; bucket = 0) {
        const Index before_edge = min(left, buckets - bucket);
        visit(offsets[bucket], offsets[bucket + before_edge]);
        left -= before_edge;
      }
    }
    template <class Visit>
    CELLGLASS_HD void for_each_span(const Position& p, Visit visit) const {
      grid.for_each_run(p, [&](Cell first, int length) { for_each_span_of(first, length, visit); });
    }

    /// Two of the cells near p may share a bucket, which is then read twice. So a particle is offered only when its
    /// own cell is the one being visited.
    template <class Visit>
    CELLGLASS_HD Index for_each_near(const Position& p, Visit visit) const {
      Index candidates = 0;
      grid.for_each_run(p, [&](Cell first, int length) {
        const auto offer_if_at_home = [&](Index j) {
          if (!is_in_run(grid.cell_of(load(positions + j)), first, length)) return;
          ++candidates;
          visit(j);
        };
        for_each_span_of(first, length, [&](Index begin, Index end) { runs.visit(begin, end, offer_if_at_home); });
      });
      return candidates;
    }
    template <class Visit>
    CELLGLASS_HD Index for_each_candidate(Index /*i*/, const Position& p, Visit visit) const {
      return for_each_near(p, visit) - 1;
    }

    CELLGLASS_HD const Index* content() const { return runs.content; }
    auto arrays() const { return std::tuple(offsets, runs.content, positions); }
  };

  /// Keys are buckets.
  struct View : Table {
    CELLGLASS_HD Index keys() const { return buckets; }
    CELLGLASS_HD Index key_of(Index /*i*/, const Position& p) const { return bucket_of(grid.cell_of(p)); }
    CELLGLASS_HD StridedSpan<Index> row(Index key) const { return runs.row(offsets[key], offsets[key + 1]); }
    RowLayout layout() const { return RowLayout::from_offsets(offsets, buckets); }
  };

  /// The cells, which are not stored, for the panels. A cell's key is the slot of its first particle, and every other
  /// key is an empty cell. Its particles need not be adjacent, so a row gives only their number.
  struct Cells : Table {
    Index particles;

    CELLGLASS_HD Cell cell_at(Index slot) const { return grid.cell_of(positions[runs.particle_at(slot)]); }
    /// no_index if the cell is empty.
    CELLGLASS_HD Index locate(Cell cell) const {
      const Index bucket = bucket_of(cell);
      for (Index slot = offsets[bucket]; slot < offsets[bucket + 1]; ++slot) {
        if (cell_at(slot) == cell) return slot;
      }
      return no_index;
    }

    template <class Visit>
    CELLGLASS_HD void for_each_member(Index key, Visit visit) const {
      const Cell cell = cell_at(key);
      if (locate(cell) != key) return;
      for (Index slot = key, end = offsets[bucket_of(cell) + 1]; slot < end; ++slot) {
        if (cell_at(slot) == cell) visit(runs.particle_at(slot));
      }
    }

    CELLGLASS_HD Index keys() const { return particles; }
    CELLGLASS_HD Index key_of(Index /*i*/, const Position& p) const { return locate(grid.cell_of(p)); }
    CELLGLASS_HD StridedSpan<Index> row(Index key) const {
      Index members = 0;
      for_each_member(key, [&](Index /*j*/) { ++members; });
      return runs.row(key, key + members);
    }
  };

  Hashed(const IndexedPoints& points, const SearchOptions& options);

  void build();
  static bool grow(const Fault& /*fault*/) { return false; }
  View view() const { return {table()}; }
  Cells cells() const { return {table(), points_.size()}; }
  std::vector<ArrayInfo> arrays() const;
  StructureInfo describe() const;
  /// Whether no query can read a bucket twice, so that the distance test alone will do.
  bool reads_each_bucket_once() const;

 private:
  Table table() const {
    const AssociationView<> rows = buckets_.view();
    return {grid_, rows.keys, rows.offsets, {rows.content, reorder_}, points_.reordered()};
  }

  IndexedPoints points_;
  bool reorder_;
  double cutoff_;
  Grid grid_;
  Association<> buckets_;
};

}  // namespace cellglass
