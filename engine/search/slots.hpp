// The cell list made in one pass: each particle takes the next slot of its cell, and empty slots are the price.
#pragma once

#include "engine/search/counting.hpp"

namespace cellglass {

class Slots {
 public:
  static constexpr const char* name = "slots";
  /// A table gives no order to sort memory by, so a counting sort tidies it once in this many builds.
  static constexpr std::uint32_t builds_between_tidies = 32;

  struct View {
    Grid grid;
    const Index* counts;
    Index* entries;
    Index slots;
    std::size_t cell_stride, slot_stride;  ///< the layout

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
      const StridedSpan<Index> members = row(key);
      for (Index slot = 0; slot < members.size(); ++slot) visit(members[slot]);
      return static_cast<Index>(members.size());
    }

    CELLGLASS_HD Index keys() const { return static_cast<Index>(grid.cell_count()); }
    CELLGLASS_HD Index key_of(Index /*i*/, const Position& p) const { return grid.index_of(grid.cell_of(p)); }
    CELLGLASS_HD Cell cell_at(Index key) const { return grid.cell_at(key); }
    CELLGLASS_HD StridedSpan<Index> row(Index key) const {
      return {entries + key * cell_stride, min(counts[key], slots), slot_stride};
    }
    CELLGLASS_HD const Index* content() const { return entries; }

    auto arrays() const { return std::tuple(counts, entries); }
    RowLayout layout() const {
      return {.rows = keys(), .ends = counts, .row_stride = cell_stride, .entry_stride = slot_stride, .longest = slots};
    }
  };

  Slots(const IndexedPoints& points, const SearchOptions& options);

  void build();
  /// Every cell has the slots of the fullest, so crowded points in empty space could take any amount of memory. Past
  /// about 8 KiB for each particle the cells widen instead or, if that would make the search crawl, it throws
  /// CapacityError.
  bool grow(const Fault& fault);
  View view() const;
  View cells() const { return view(); }
  std::vector<ArrayInfo> arrays() const;
  StructureInfo describe() const;

  const SlotTable<>& table() const { return table_; }

  struct Age {
    std::uint32_t builds, tidy_now;
  };

 private:
  template <class Use>
  auto with_table(Use use) const {
    return options_.slot_layout == SlotLayout::cell_major ? use(table_.view<SlotLayout::cell_major>())
                                                          : use(table_.view<SlotLayout::slot_major>());
  }

  IndexedPoints points_;
  SearchOptions options_;
  Counting tidier_;
  SlotTable<> table_;
  Buffer<Age> age_;
};

}  // namespace cellglass
