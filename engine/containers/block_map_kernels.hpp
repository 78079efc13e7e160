// Clearing, flushing and resizing a block map. A flush is three launches and reads nothing back.
#pragma once

#include "engine/containers/block_map.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {

/// How a flush joins inserts to the same cell with each other, and with what the cell held.
enum class Combine : std::uint8_t { add, min, max };

/// "clear blocks": empties the hash table, the masks and the values.
template <class View>
struct ClearBlocks {
  View map;

  KernelInfo describe() const {
    return KernelInfo(StageRole::clear).writes(map.table.keys, map.masks, map.values, map.tally);
  }
  CELLGLASS_HD void operator()(Index i) const {
    if (i == 0) {
      *map.tally = {};
      map.stored(map.table.capacity * cells_per_block).component(0) = map.background;  // the spare value
    }
    if (i < map.table.buckets) map.table.keys[i] = BlockTable::no_key;
    if (i < map.table.capacity) map.masks[i] = 0;
    for (Index k = 0; k < View::components; ++k) map.stored(i).component(k) = map.background;
  }
};

/// "claim blocks": every insert makes sure that its block exists.
template <class View>
struct ClaimBlocks {
  View map;

  KernelInfo describe() const {
    return KernelInfo(StageRole::keys)
        .reads(map.pending)
        .updates_atomically(map.tally, map.table.keys)
        .order_dependent()
        .writes(map.table.blocks, map.table.block_keys)
        .order_dependent();
  }
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    if (i == 0) map.tally->flushing = map.tally->pending;
    if (i < map.tally->pending) map.table.claim(map.pending[i].cell, alarm);
  }
};

/// "open cells": the first insert to reach an empty cell sets its mask bit and its values.
/// The others keep their cell's place for the next launch, in the coordinates that they no longer need.
template <class View>
struct OpenCells {
  View map;

  KernelInfo describe() const {
    return KernelInfo(StageRole::count)
        .reads(map.table)
        .updates(map.tally, map.pending)
        .order_dependent()
        .updates_atomically(map.masks)
        .order_dependent()
        .writes(map.values)
        .order_dependent();
  }
  CELLGLASS_HD void operator()(Index i) const {
    if (i == 0) map.tally->pending = 0;
    if (i >= map.tally->flushing) return;
    auto& insert = map.pending[i];
    const Index place = map.table.locate(insert.cell);
    std::uint64_t& mask = map.masks[place / cells_per_block];
    const std::uint64_t bit = View::bit_of(place);
    const bool first = (atomic_load(mask) & bit) == 0 && (atomic_or(mask, bit) & bit) == 0;
    for (Index k = 0; first && k < View::components; ++k) map.stored(place).component(k) = insert.values[k];
    insert.cell.x = first ? -1 : static_cast<int>(place);
  }
};

/// "combine": the remaining inserts join the cell's values atomically.
template <class View>
struct CombineInserts {
  View map;
  Combine how;

  KernelInfo describe() const {
    return KernelInfo(StageRole::count).reads(map.tally, map.pending).updates_atomically(map.values);
  }
  CELLGLASS_HD void operator()(Index i) const {
    if (i >= map.tally->flushing || map.pending[i].cell.x < 0) return;
    const auto& insert = map.pending[i];
    for (Index k = 0; k < View::components; ++k) {
      auto& value = map.stored(insert.cell.x).component(k);
      switch (how) {
        case Combine::add: atomic_add(value, insert.values[k]); break;
        case Combine::min: atomic_min(value, insert.values[k]); break;
        case Combine::max: atomic_max(value, insert.values[k]); break;
      }
    }
  }
};

template <class View>
struct InsertHeldCells {
  View from, to;

  CELLGLASS_HD void operator()(Index place, Alarm alarm) const {
    if (!from.holds(place)) return;
    const auto values = to.insert(from.table.cell_at(place), alarm);
    for (Index k = 0; k < View::components; ++k) values.component(k) = from.stored(place).component(k);
  }
};

template <class... Properties>
void clear(Device& device, BlockMap<Properties...>& map) {
  launch(device, {"clear blocks", map.values().bytes()}, map.capacity().blocks * cells_per_block,
         ClearBlocks<BlockMapView<Properties...>>{map.view()});
}

/// Queues the merging of all pending inserts. If there are too few blocks, it raises the alarm and changes no cell.
template <class... Properties>
void flush(Device& device, BlockMap<Properties...>& map, Combine how) {
  using View = BlockMapView<Properties...>;
  const std::size_t inserts = map.capacity().inserts;
  const std::size_t bytes = inserts * sizeof(typename View::Pending);
  launch(device, {"claim blocks", bytes}, inserts, ClaimBlocks<View>{map.view()});
  launch(device, {"open cells", bytes}, inserts, OpenCells<View>{map.view()});
  launch(device, {"combine", bytes}, inserts, CombineInserts<View>{map.view(), how});
}

/// Waits, and moves the flushed cells into storage of at least `size`. Emptied blocks and pending inserts are dropped.
template <class... Properties>
void resize(Device& device, BlockMap<Properties...>& map, BlockMapSize size) {
  using Map = BlockMap<Properties...>;
  const typename Map::View old = map.view();
  for (;;) {
    Map fresh(device, map.dimensions(), size, old.background);
    launch(device, {"move cells"}, map.capacity().blocks * cells_per_block,
           InsertHeldCells<typename Map::View>{old, fresh.view()});
    flush(device, fresh, Combine::add);
    const Fault fault = device.take_fault();
    if (!fault) {
      map = std::move(fresh);
      return;
    }
    size = fresh.size_for(fault);
  }
}

}  // namespace cellglass
