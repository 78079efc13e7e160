// A multiprocessor's shared memory and L1 cache are one store. This is how a kernel that needs both divides it.
#pragma once

#include "engine/core/portable.hpp"

namespace cellglass {

/// For a compute capability such as 86. The data-centre cards have a store of 192 or 256 KiB, Turing one of 96 KiB, and
/// the other GeForce cards one of 128 KiB.
CELLGLASS_HD constexpr bool has_large_store(int capability) {
  return capability == 80 || capability == 87 || (capability >= 90 && capability < 120);
}

/// The shared memory that a block of the tuned neighbour loop takes.
CELLGLASS_HD constexpr int sifting_bytes_for(int capability) {
  return (has_large_store(capability) ? 32 : capability < 80 ? 16 : 20) << 10;
}

/// The carve-out, in percent, that holds up to so many blocks. It stays 32 KiB short of the most that a
/// multiprocessor allows, which itself leaves about 30 KiB, so that the L1 cache keeps at least 60 KiB.
constexpr int carve_out_for(int bytes_per_block, int most_shared_bytes, int most_blocks = 4) {
  const int blocks = clamped((most_shared_bytes - (32 << 10)) / bytes_per_block, 1, most_blocks);
  return min(100 * blocks * bytes_per_block / most_shared_bytes, 100);
}

}  // namespace cellglass
