#include "engine/containers/histogram.hpp"

#include <numeric>

#include "engine/core/errors.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

template <class Sample>
struct CountSamples {
  HistogramView<Sample> histogram;
  Samples<Sample> samples;
  bool outliers_only;

  CELLGLASS_HD void operator()(Index i) const {
    const Sample* item = samples.item(i, histogram.channels);
    for (int c = 0; c < histogram.channels; ++c) {
      const Sample* levels = histogram.levels + histogram.first_level(c);
      if (outliers_only && item[c] >= levels[0] && item[c] < levels[histogram.bins(c)]) continue;
      const Bin bin = find_bin(levels, histogram.bins(c), item[c]);
      take_ticket<1>(histogram.counters, histogram.first_counter(c) + bin.counter);
    }
  }
};

#ifdef __CUDACC__
constexpr std::size_t shared_bytes_on_every_card = 48 << 10;
constexpr Index threads_per_histogram = 512;

/// The tuned twin of CountSamples: each block searches and counts in shared memory, and adds its counts at the end.
template <class Sample>
__global__ void __launch_bounds__(threads_per_histogram)
    count_in_shared_memory(Gate gate, const __grid_constant__ HistogramView<Sample> histogram,
                           Samples<Sample> samples) {
  if (!gate.admits(false)) return;
  extern __shared__ std::uint32_t counters[];
  auto* levels = reinterpret_cast<Sample*>(counters + histogram.counter_count());
  for (Index k = threadIdx.x; k < histogram.counter_count(); k += blockDim.x) counters[k] = 0;
  for (Index k = threadIdx.x; k < histogram.level_count(); k += blockDim.x) levels[k] = histogram.levels[k];
  __syncthreads();

  for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < samples.items(); i += gridDim.x * blockDim.x) {
    const Sample* item = samples.item(i, histogram.channels);
    for (int c = 0; c < histogram.channels; ++c) {
      const Bin bin = find_bin(levels + histogram.first_level(c), histogram.bins(c), item[c]);
      atomicAdd(counters + histogram.first_counter(c) + bin.counter, 1);
    }
  }
  __syncthreads();

  for (Index k = threadIdx.x; k < histogram.counter_count(); k += blockDim.x) {
    if (counters[k] != 0) atomicAdd(histogram.counters + k, counters[k]);
  }
}

/// False if the bins do not fit in shared memory.
template <class Sample>
bool count_tuned(Device& device, Label label, const HistogramView<Sample>& histogram, Samples<Sample> samples) {
  const std::size_t shared =
      histogram.counter_count() * sizeof(std::uint32_t) + histogram.level_count() * sizeof(Sample);
  if (shared > shared_bytes_on_every_card) return false;
  // A block takes enough items to pay for loading the levels and adding the counts.
  const Index items_per_block = greater(4 * threads_per_histogram, 16 * histogram.counter_count());
  const Index blocks = (samples.items() + items_per_block - 1) / items_per_block;
  device.submit(label, [=, stream = device.backend().stream()](Gate gate) {
    count_in_shared_memory<<<blocks, threads_per_histogram, shared, stream>>>(gate, histogram, samples);
    check_cuda(cudaGetLastError(), label.name);
  });
  return true;
}
#endif

}  // namespace

std::uint64_t HistogramCounts::total() const {
  return std::accumulate(bins.begin(), bins.end(), std::uint64_t{below} + above + nan);
}

template <class Sample>
Histogram<Sample>::Histogram(Device& device, std::vector<Edges<Sample>> channels) : device_(&device) {
  set_edges(std::move(channels));
}

template <class Sample>
void Histogram<Sample>::set_edges(std::vector<Edges<Sample>> channels) {
  if (channels.empty() || channels.size() > most_channels) {
    throw InputError("a histogram has 1 to 4 channels, not " + std::to_string(channels.size()));
  }
  HistogramView<Sample> view;
  std::vector<Sample> levels;
  for (const Edges<Sample>& edges : channels) {
    levels.insert(levels.end(), edges.levels().begin(), edges.levels().end());
    view.bins_before[view.channels + 1] = view.bins_before[view.channels] + edges.bins();
    ++view.channels;
  }
  if (levels.size() > levels_.size()) levels_ = {*device_, "histograms", levels.size()};
  if (view.counter_count() > counters_.size()) counters_ = {*device_, "histograms", view.counter_count()};
  levels_.upload(levels);
  view.levels = levels_.data();
  view.counters = counters_.data();
  view_ = view;
  edges_ = std::move(channels);
}

template <class Sample>
void Histogram<Sample>::count(const char* label, Samples<Sample> samples, [[maybe_unused]] HistogramMethod method) {
  const std::size_t items = std::size_t{samples.items_per_row} * samples.rows;
  if (items >> 31 != 0) throw CapacityError("a histogram counts fewer than 2^31 items at a time");
  if (samples.rows > 1 && samples.row_stride < std::size_t{samples.items_per_row} * view_.channels) {
    throw InputError("a histogram's rows overlap: the stride is shorter than a row");
  }
  fill(*device_, label, view_.counters, view_.counter_count(), 0);
  if (items == 0) return;

  const Label reading{label, items * view_.channels * sizeof(Sample)};
  bool outliers_only = false;
#ifdef __CUDACC__
  if (device_->is_gpu() && method == HistogramMethod::tuned && count_tuned(*device_, reading, view_, samples)) return;
  if (device_->is_gpu() && method == HistogramMethod::cub) {
    device_->submit(reading, [this, samples](Gate /*gate*/) { cub_histogram(*device_, view_, edges_, samples); });
    outliers_only = true;
  }
#endif
  launch(*device_, reading, items, CountSamples<Sample>{view_, samples, outliers_only});
}

template <class Sample>
std::vector<std::uint32_t> Histogram<Sample>::download() const {
  return cellglass::download(*device_, view_.counters, view_.counter_count());
}

template <class Sample>
HistogramCounts Histogram<Sample>::channel(std::span<const std::uint32_t> counters, int which) const {
  const Index bins = view_.bins(which);
  const auto own = counters.subspan(view_.first_counter(which), bins + outlier_counters);
  const auto outliers = [&](Outlier kind) { return own[bins + static_cast<Index>(kind)]; };
  return {own.first(bins), outliers(Outlier::below), outliers(Outlier::above), outliers(Outlier::nan)};
}

template class Histogram<float>;
template class Histogram<std::int32_t>;

}  // namespace cellglass
