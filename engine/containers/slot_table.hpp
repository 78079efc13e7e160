// A table of cells x slots, filled in one pass with no scan. The idea is that of OpenFPM's Mem_fast.
#pragma once

#include "engine/device/buffer.hpp"

namespace cellglass {

enum class SlotLayout : std::uint8_t {
  cell_major,  ///< a cell's slots are adjacent, which suits one thread reading one cell
  slot_major   ///< the k-th slots of adjacent cells are adjacent, which suits a warp reading many cells
};

template <class Value, SlotLayout layout>
struct SlotTableView {
  Index* counts = nullptr;  ///< every entry offered to a cell is counted, whether or not it fitted
  Value* entries = nullptr;
  Index cells = 0;
  Index slots = 0;

  CELLGLASS_HD std::size_t address(Index cell, Index slot) const {
    return layout == SlotLayout::cell_major ? std::size_t{cell} * slots + slot : std::size_t{slot} * cells + cell;
  }

  CELLGLASS_HD Index count(Index cell) const { return min(counts[cell], slots); }
  CELLGLASS_HD Value& at(Index cell, Index slot) const { return entries[address(cell, slot)]; }
  CELLGLASS_HD StridedSpan<Value> row(Index cell) const { return {&at(cell, 0), count(cell), address(0, 1)}; }

  /// A full cell raises the alarm with the number of slots that it needs.
  CELLGLASS_HD void add(Index cell, Value value, Alarm alarm) const {
    const Index slot = warp_aggregated_add<1>(counts, cell);
    if (slot < slots) {
      at(cell, slot) = value;
    } else {
      alarm.overflow(counts, slot + 1);
    }
  }

  /// The cell's last entry takes the freed slot. One thread at a time may remove from a cell, or clear it.
  CELLGLASS_HD void remove(Index cell, Index slot) const { at(cell, slot) = at(cell, --counts[cell]); }
  CELLGLASS_HD void clear(Index cell) const { counts[cell] = 0; }
};

/// The storage, which either layout can view. Entries must be read in the layout that they were added in.
template <class Value = Index>
class SlotTable {
 public:
  struct Labels {
    const char* counts = "slot counts";
    const char* entries = "slot table";
  };

  SlotTable(Device& device, Index cells, Index slots, Labels labels = {})
      : device_(&device), labels_(labels), counts_(device, labels.counts, cells) {
    resize(slots);
  }

  template <SlotLayout layout>
  SlotTableView<Value, layout> view() const {
    return {counts_.data(), entries_.data(), cells(), slots_};
  }

  Index cells() const { return static_cast<Index>(counts_.size()); }
  Index slots() const { return slots_; }
  const Buffer<Index>& counts() const { return counts_; }
  const Buffer<Value>& entries() const { return entries_; }

  /// If the fault is this table's overflow, gives every cell the slots that the fullest needed, and a few more.
  /// Clear and fill it again afterwards.
  bool grow(const Fault& fault) {
    if (!fault.overflowed(counts_.data())) return false;
    resize(static_cast<Index>(fault.needed + fault.needed / 16 + 1));
    return true;
  }

 private:
  void resize(Index slots) {
    entries_ = {};
    entries_ = Buffer<Value>(*device_, labels_.entries, counts_.size() * slots);
    slots_ = slots;
  }

  Device* device_;
  Labels labels_;
  Buffer<Index> counts_;
  Buffer<Value> entries_;
  Index slots_ = 0;
};

}  // namespace cellglass
