// The kernels that light up what a pointer points at. Each function queues them, and addresses are in device memory.
#pragma once

#include "engine/observe/snapshot.hpp"

namespace cellglass {

/// What the kernels write.
struct LightTargets {
  std::uint8_t* is_lit;  ///< one for each index
  Summary* summary;      ///< its `lit` must be clear
  Slice slice;
  DrawBuffers buffers;  ///< already drawn
};

/// The frame's histograms, each with counters of its own that start at zero. `channels` may have none.
struct LitHistograms {
  HistogramView<std::int32_t> occupancy, tallies;
  HistogramView<float> speed, channels;
  std::span<const std::string_view> channel_names;
};

/// Finds what is pointed at, lights it in the picture, reports on it, and counts it into the histograms' bins.
void light_up(const Search& search, const Pointer& at, const LightTargets& targets, const LitHistograms& histograms);
/// The same for a particle or a cell while the structure is half built, by where the particles are now.
void light_up_mid_step(const Search& search, const Pointer& at, const LightTargets& targets, bool next);

}  // namespace cellglass
