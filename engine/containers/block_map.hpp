// Cells of an unbounded grid, stored only in the blocks that are occupied. The idea is that of OpenFPM's BlockMapGpu.
// block_map_kernels.hpp has the operations that launch kernels: clear, flush and resize.
#pragma once

#include <bit>

#include "engine/containers/block_table.hpp"
#include "engine/containers/multi_array_view.hpp"
#include "engine/core/errors.hpp"
#include "engine/device/buffer.hpp"

namespace cellglass {

/// What kernels see. Values are laid out as [block][component][cell], so a warp reads one component contiguously.
template <class... Properties>
struct BlockMapView {
  using Values = PropertiesView<Properties...>;
  using ConstValues = PropertiesView<const Properties...>;
  using Scalar = Values::Scalar;
  static constexpr Index components = Values::components;

  /// An insert that waits for the flush.
  struct Pending {
    Cell cell;
    Scalar values[components];
  };
  struct Tally {
    Index blocks, pending, flushing;
  };

  BlockTable table;
  Scalar* values;
  std::uint64_t* masks;  ///< by block: a bit for each cell that holds a value
  Pending* pending;      ///< one more than the capacity, which takes what overflows
  Tally* tally;
  Index pending_capacity;
  Scalar background;

  /// Values to fill in, all of them, which join the map at the next flush. Too many raise the alarm.
  CELLGLASS_HD Values insert(Cell cell, Alarm alarm) const {
    const Index place = warp_aggregated_add<1>(&tally->pending, 0);
    if (place >= pending_capacity) alarm.overflow(pending, place + 1);
    Pending& entry = pending[min(place, pending_capacity)];
    entry.cell = cell;
    return {entry.values, 1};
  }

  CELLGLASS_HD Values stored(Index place) const {
    return {values + std::size_t{place / cells_per_block} * cells_per_block * components + place % cells_per_block,
            cells_per_block};
  }
  CELLGLASS_HD bool holds(Index place) const { return (masks[place / cells_per_block] & bit_of(place)) != 0; }
  CELLGLASS_HD static std::uint64_t bit_of(Index place) { return std::uint64_t{1} << (place % cells_per_block); }

  CELLGLASS_HD bool contains(Cell cell) const {
    const Index place = table.locate(cell);
    return place != no_index && holds(place);
  }

  /// Every component of a missing cell reads as the background. The result lasts no longer than this view.
  CELLGLASS_HD ConstValues operator[](Cell cell) const {
    const Index place = table.locate(cell);
    if (place == no_index || !holds(place)) return {&background, 0};
    return {stored(place).first, cells_per_block};
  }

  /// A block that this empties stays until the map is cleared or resized.
  CELLGLASS_HD void remove(Cell cell) const {
    const Index place = table.locate(cell);
    if (place != no_index) atomic_and(masks[place / cells_per_block], ~bit_of(place));
  }
};

struct BlockMapSize {
  std::size_t blocks = 1;
  std::size_t inserts = 0;  ///< between flushes
};

template <class... Properties>
class BlockMap {
 public:
  using View = BlockMapView<Properties...>;
  using Scalar = View::Scalar;
  static constexpr std::size_t most_blocks = (std::size_t{1} << 31) / cells_per_block - 1;

  /// Given a `label`, all its memory is accounted for under that one name.
  BlockMap(Device& device, int dimensions, BlockMapSize size, Scalar background = 0, const char* label = nullptr)
      : dimensions_(dimensions),
        background_(background),
        size_(checked(size)),
        keys_(device, label != nullptr ? label : "block table", std::bit_ceil(2 * size_.blocks)),
        blocks_(device, label != nullptr ? label : "block table", keys_.size()),
        block_keys_(device, label != nullptr ? label : "block table", size_.blocks),
        // One value more, so that a map of counts can be scanned into offsets where it lies.
        values_(device, label != nullptr ? label : "block values",
                size_.blocks * cells_per_block * View::components + 1),
        masks_(device, label != nullptr ? label : "block masks", size_.blocks),
        pending_(device, label != nullptr ? label : "block inserts", size_.inserts + 1),
        tally_(device, "flags", 1) {}

  View view() const {
    const BlockTable table{.keys = keys_.data(),
                           .blocks = blocks_.data(),
                           .block_keys = block_keys_.data(),
                           .count = &tally_.data()->blocks,
                           .buckets = static_cast<Index>(keys_.size()),
                           .capacity = static_cast<Index>(size_.blocks),
                           .edge_bits = dimensions_ == 2 ? 3 : 2};
    return {table,           values_.data(), masks_.data(),
            pending_.data(), tally_.data(),  static_cast<Index>(size_.inserts),
            background_};
  }

  int dimensions() const { return dimensions_; }
  BlockMapSize capacity() const { return size_; }
  const Buffer<Scalar>& values() const { return values_; }

  std::size_t bytes() const {
    return keys_.bytes() + blocks_.bytes() + block_keys_.bytes() + values_.bytes() + masks_.bytes() + pending_.bytes();
  }

  /// A size that answers the fault: the present one, unless the fault is this map's overflow.
  BlockMapSize size_for(const Fault& fault) const {
    BlockMapSize size = size_;
    if (fault.overflowed(keys_.data())) size.blocks = fault.needed + fault.needed / 4;
    if (fault.overflowed(pending_.data())) size.inserts = fault.needed;
    return size;
  }

 private:
  static BlockMapSize checked(BlockMapSize size) {
    if (size.blocks > most_blocks) throw CapacityError("a block map holds at most 33,554,431 blocks");
    return {max<std::size_t>(size.blocks, 1), size.inserts};
  }

  int dimensions_;
  Scalar background_;
  BlockMapSize size_;
  Buffer<std::uint64_t> keys_;
  Buffer<Index> blocks_;
  Buffer<std::uint64_t> block_keys_;
  Buffer<Scalar> values_;
  Buffer<std::uint64_t> masks_;
  Buffer<typename View::Pending> pending_;
  Buffer<typename View::Tally> tally_;
};

}  // namespace cellglass
