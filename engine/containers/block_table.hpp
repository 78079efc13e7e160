// Which blocks of cells exist: a hash table from a block's place in space to its place in memory.
#pragma once

#include <tuple>

#include "engine/core/random.hpp"
#include "engine/device/alarm.hpp"

namespace cellglass {

/// A cell's coordinates, each from 0 to below 2^21.
using Cell = Vector3<int>;

/// A block is 4 x 4 x 4 cells, or 8 x 8 in 2D, so its mask is one word and a lone particle costs little.
inline constexpr Index cells_per_block = 64;

struct BlockTable {
  static constexpr std::uint64_t no_key = 0;

  std::uint64_t* keys;        ///< by bucket, with linear probing
  Index* blocks;              ///< by bucket
  std::uint64_t* block_keys;  ///< by block
  Index* count;               ///< blocks asked for, which may pass the capacity
  Index buckets;              ///< a power of two, at least twice the capacity
  Index capacity;
  int edge_bits;  ///< a block is 2^edge_bits cells across

  auto arrays() const { return std::tuple(keys, blocks, block_keys, count); }

  CELLGLASS_HD int edge() const { return 1 << edge_bits; }
  CELLGLASS_HD Index size() const { return min(*count, capacity); }

  CELLGLASS_HD std::uint64_t key_of(Cell cell) const {
    const auto part = [&](int axis) { return static_cast<std::uint64_t>(cell[axis] >> edge_bits) << (21 * axis); };
    return (part(0) | part(1) | part(2)) + 1;
  }

  CELLGLASS_HD Index place_in_block(Cell cell) const {
    const int last = edge() - 1;
    return (((cell.z & last) << edge_bits | (cell.y & last)) << edge_bits) | (cell.x & last);
  }

  /// The cell at a place among all stored cells.
  CELLGLASS_HD Cell cell_at(Index stored) const {
    const std::uint64_t key = block_keys[stored / cells_per_block] - 1;
    const Index place = stored % cells_per_block;
    const auto part = [&](int axis) {
      return static_cast<int>(((key >> (21 * axis)) & 0x1FFFFF) << edge_bits |
                              ((place >> (edge_bits * axis)) & (edge() - 1)));
    };
    return {part(0), part(1), part(2)};
  }

  /// The cell's place among all stored cells, or no_index if its block does not exist.
  CELLGLASS_HD Index locate(Cell cell) const {
    const std::uint64_t key = key_of(cell);
    for (Index bucket = first_bucket(key);; bucket = (bucket + 1) & (buckets - 1)) {
      if (keys[bucket] == key) return blocks[bucket] * cells_per_block + place_in_block(cell);
      if (keys[bucket] == no_key) return no_index;
    }
  }

  /// Makes the cell's block exist from the next launch on, or raises the alarm.
  CELLGLASS_HD void claim(Cell cell, Alarm alarm) const {
    const std::uint64_t key = key_of(cell);
    Index bucket = first_bucket(key);
    for (Index tries = 0; tries < buckets; ++tries, bucket = (bucket + 1) & (buckets - 1)) {
      std::uint64_t found = atomic_load(keys[bucket]);
      if (found == no_key) found = atomic_cas(keys[bucket], no_key, key);
      if (found == key) return;
      if (found == no_key) {
        const Index block = atomic_add(*count, 1);
        blocks[bucket] = block < capacity ? block : no_index;
        if (block < capacity) {
          block_keys[block] = key;
        } else {
          alarm.overflow(keys, block + 1);
        }
        return;
      }
      // The alarm is raised by now. Searching on through a table that is filling up could take very long.
      if (tries >= 32 && atomic_load(*count) > capacity) return;
    }
  }

 private:
  CELLGLASS_HD Index first_bucket(std::uint64_t key) const { return static_cast<Index>(scramble(key)) & (buckets - 1); }
};

}  // namespace cellglass
