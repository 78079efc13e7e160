// A scan in one launch. CUB's DeviceScan takes two, which cost more than a short scan's work, and it cannot idle.
#pragma once

#include "engine/device/backend.hpp"

namespace cellglass {

/// Where the blocks of a scan post the totals of their tiles, in device memory. It starts as zeros.
struct ScanBoard {
  static constexpr Index most_tiles = 1024;

  std::uint64_t totals[most_tiles];  ///< each with the number of its scan in the high half, so none needs clearing
  std::uint32_t scans;               ///< that have ended
};

/// It declines a scan that is in place, or of over four million values.
bool try_short_scan(Stream stream, Gate gate, const ScanArrays<std::uint32_t>& arrays, ScanBoard* board);

}  // namespace cellglass
