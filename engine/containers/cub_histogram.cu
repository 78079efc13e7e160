// CUB's histograms, which are selectable beside ours and are the oracle for them.
#include <cub/device/device_histogram.cuh>

#include <algorithm>

#include "engine/containers/histogram.hpp"
#include "engine/device/cub_call.hpp"

namespace cellglass {
namespace {

template <int channels, class Sample>
void count_channels(Device& device, const HistogramView<Sample>& histogram, const std::vector<Edges<Sample>>& edges,
                    Samples<Sample> samples) {
  cuda::std::array<std::uint32_t*, channels> counters{};
  cuda::std::array<const Sample*, channels> levels{};
  cuda::std::array<int, channels> level_counts{};
  cuda::std::array<Sample, channels> low{};
  cuda::std::array<Sample, channels> high{};
  for (int c = 0; c < channels; ++c) {
    counters[c] = histogram.counters + histogram.first_counter(c);
    levels[c] = histogram.levels + histogram.first_level(c);
    level_counts[c] = static_cast<int>(histogram.bins(c)) + 1;
    low[c] = edges[c].levels().front();
    high[c] = edges[c].levels().back();
  }
  const std::size_t stride = samples.rows == 1 ? std::size_t{samples.items_per_row} * channels : samples.row_stride;
  if (stride * samples.rows >> 31 != 0) throw CapacityError("the CUB method counts fewer than 2^31 samples at a time");
  const auto width = static_cast<int>(samples.items_per_row);
  const auto rows = static_cast<int>(samples.rows);
  const bool even = std::ranges::all_of(edges, &Edges<Sample>::is_even);

  call_cub(device.workspace(), "CUB histogram", [&](void* storage, std::size_t& bytes) {
    using Cub = cub::DeviceHistogram;
    const std::size_t stride_bytes = stride * sizeof(Sample);
    Stream stream = device.backend().stream();
    return even ? Cub::MultiHistogramEven<channels, channels>(storage, bytes, samples.first, counters, level_counts,
                                                              low, high, width, rows, stride_bytes, stream)
                : Cub::MultiHistogramRange<channels, channels>(storage, bytes, samples.first, counters, level_counts,
                                                               levels, width, rows, stride_bytes, stream);
  });
}

}  // namespace

// CUB's single-channel HistogramEven and HistogramRange are these same calls with one channel.
template <class Sample>
void cub_histogram(Device& device, const HistogramView<Sample>& histogram, const std::vector<Edges<Sample>>& edges,
                   Samples<Sample> samples) {
  switch (histogram.channels) {
    case 1: return count_channels<1>(device, histogram, edges, samples);
    case 2: return count_channels<2>(device, histogram, edges, samples);
    case 3: return count_channels<3>(device, histogram, edges, samples);
    default: return count_channels<4>(device, histogram, edges, samples);
  }
}

template void cub_histogram(Device&, const HistogramView<float>&, const std::vector<Edges<float>>&, Samples<float>);
template void cub_histogram(Device&, const HistogramView<std::int32_t>&, const std::vector<Edges<std::int32_t>>&,
                            Samples<std::int32_t>);

}  // namespace cellglass
