// Histograms of up to four interleaved channels, each with its own edges. No sample goes uncounted.
#pragma once

#include "engine/containers/bin_guide.hpp"
#include "engine/containers/edges.hpp"
#include "engine/device/buffer.hpp"

namespace cellglass {

inline constexpr int most_channels = 4;

/// Rows of items in device memory. An item is one sample for each channel.
template <class Sample>
struct Samples {
  const Sample* first = nullptr;
  Index items_per_row = 0;
  Index rows = 1;
  std::size_t row_stride = 0;  ///< in samples; unused with one row

  CELLGLASS_HD Index items() const { return items_per_row * rows; }
  CELLGLASS_HD const Sample* item(Index i, int channels) const {
    if (rows == 1) return first + std::size_t{i} * channels;
    return first + (i / items_per_row) * row_stride + std::size_t{i % items_per_row} * channels;
  }
};

/// What kernels see. Each channel's counters are its bins, then below, above and NaN.
template <class Sample>
struct HistogramView {
  const Sample* levels = nullptr;
  std::uint32_t* counters = nullptr;
  int channels = 0;
  Index bins_before[most_channels + 1] = {};
  const std::uint32_t* guide_table = nullptr;  ///< null if there are too many bins for the tuned method
  Index guide_size = 0;
  BinGuide guides[most_channels] = {};

  CELLGLASS_HD Index bins(int channel) const { return bins_before[channel + 1] - bins_before[channel]; }
  CELLGLASS_HD Index first_level(int channel) const { return bins_before[channel] + channel; }
  CELLGLASS_HD Index first_counter(int channel) const { return bins_before[channel] + channel * outlier_counters; }
  CELLGLASS_HD Index level_count() const { return first_level(channels); }
  CELLGLASS_HD Index counter_count() const { return first_counter(channels); }
};

enum class HistogramMethod : std::uint8_t {
  tuned,  ///< a guide table shortens the search, and each block of GPU threads counts in shared memory; up to 5,000
          ///< bins
  plain,  ///< a binary search and an atomic on device memory for each sample
  cub  ///< HistogramEven or HistogramRange, or their multi-channel forms, and a second pass for the outliers; plain on
       ///< the CPU
};

/// One channel's result, on the host.
struct HistogramCounts {
  std::span<const std::uint32_t> bins;
  std::uint32_t below = 0, above = 0, nan = 0;

  std::uint64_t total() const;
};

template <class Sample>
class Histogram {
 public:
  /// Throws InputError unless there are one to four channels.
  Histogram(Device& device, std::vector<Edges<Sample>> channels);

  /// Waits. It allocates only if there are more bins than there have been before.
  void set_edges(std::vector<Edges<Sample>> channels);
  const std::vector<Edges<Sample>>& edges() const { return edges_; }

  /// Queues a fresh count of fewer than 2^31 items.
  void count(const char* label, Samples<Sample> samples, HistogramMethod method = HistogramMethod::tuned);

  const HistogramView<Sample>& view() const { return view_; }
  /// Waits, and copies every counter to the host.
  std::vector<std::uint32_t> download() const;
  /// Picks one channel out of a host copy of the counters.
  HistogramCounts channel(std::span<const std::uint32_t> counters, int which) const;

 private:
  Device* device_;
  std::vector<Edges<Sample>> edges_;
  Buffer<Sample> levels_;
  Buffer<std::uint32_t> counters_, guide_table_;
  HistogramView<Sample> view_;
};

extern template class Histogram<float>;
extern template class Histogram<std::int32_t>;

/// Queues CUB's count of the bins, leaving the outliers alone. Only in CUDA builds.
template <class Sample>
void cub_histogram(Device& device, const HistogramView<Sample>& histogram, const std::vector<Edges<Sample>>& edges,
                   Samples<Sample> samples);

}  // namespace cellglass
