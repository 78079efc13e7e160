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

  KernelInfo describe() const {
    return KernelInfo(StageRole::count, "count")
        .reads(samples.first, histogram.levels)
        .updates_atomically(histogram.counters);
  }
  CELLGLASS_HD void operator()(Index i) const {
    const Sample* item = samples.item(i, histogram.channels);
    for (int c = 0; c < histogram.channels; ++c) {
      const Sample* levels = histogram.levels + histogram.first_level(c);
      if (outliers_only && item[c] >= levels[0] && item[c] < levels[histogram.bins(c)]) continue;
      const Bin bin = find_bin(levels, histogram.bins(c), item[c]);
      warp_aggregated_add<1>(histogram.counters, histogram.first_counter(c) + bin.counter);
    }
  }
};

/// The tuned method as a CPU runs it.
template <class Sample>
struct CountGuided {
  HistogramView<Sample> histogram;
  Samples<Sample> samples;

  KernelInfo describe() const {
    return KernelInfo(StageRole::count, "count")
        .reads(samples.first, histogram.levels, histogram.guide_table)
        .updates_atomically(histogram.counters);
  }
  CELLGLASS_HD void operator()(Index i) const {
    const Sample* item = samples.item(i, histogram.channels);
    for (int c = 0; c < histogram.channels; ++c) {
      const Index bins = histogram.bins(c);
      const Index rank = histogram.guides[c].rank_of(item[c], histogram.guide_table,
                                                     histogram.levels + histogram.first_level(c), bins);
      add_one(histogram.counters, histogram.first_counter(c) + counter_of_rank(rank, bins));
    }
  }
};

/// Levels, counters and guide together must fit in the shared memory that every card gives a block.
constexpr Index shared_words = (48 << 10) / 4;
constexpr Index most_guided_bins = 5000;

#ifdef __CUDACC__
constexpr Index threads_per_histogram = 1024;

/// Each block searches and counts in shared memory, by rank, and adds its counts at the end.
/// With `in_fours`, the samples are one aligned row of one channel, and are loaded 16 bytes at a time.
template <class Sample, bool in_fours>
__global__ void __launch_bounds__(threads_per_histogram)
    count_in_shared_memory(Gate gate, const __grid_constant__ HistogramView<Sample> histogram,
                           Samples<Sample> samples) {
  if (!gate.admits(false)) return;
  extern __shared__ std::uint32_t counters[];
  std::uint32_t* table = counters + histogram.counter_count();
  auto* levels = reinterpret_cast<Sample*>(table + histogram.guide_size);
  for (Index k = threadIdx.x; k < histogram.counter_count(); k += blockDim.x) counters[k] = 0;
  for (Index k = threadIdx.x; k < histogram.guide_size; k += blockDim.x) table[k] = histogram.guide_table[k];
  for (Index k = threadIdx.x; k < histogram.level_count(); k += blockDim.x) levels[k] = histogram.levels[k];
  __syncthreads();

  const Index thread = blockIdx.x * blockDim.x + threadIdx.x;
  const Index threads = gridDim.x * blockDim.x;
  const auto add = [&](int c, Sample sample) {
    const Index rank =
        histogram.guides[c].rank_of(sample, table, levels + (c == 0 ? 0 : histogram.first_level(c)), histogram.bins(c));
    atomicAdd(counters + (c == 0 ? 0 : histogram.first_counter(c)) + rank, 1);
  };
  if constexpr (in_fours) {
    using Four = std::conditional_t<std::is_same_v<Sample, float>, float4, int4>;
    const auto* fours = reinterpret_cast<const Four*>(samples.first);
    const Index whole = samples.items_per_row / 4;
    Four coming = thread < whole ? __ldg(fours + thread) : Four{};
    for (Index i = thread; i < whole; i += threads) {
      const Four four = coming;
      if (i + threads < whole) coming = __ldg(fours + i + threads);
      add(0, four.x);
      add(0, four.y);
      add(0, four.z);
      add(0, four.w);
    }
    if (thread < samples.items_per_row % 4) add(0, samples.first[4 * whole + thread]);
  } else {
    for (Index i = thread; i < samples.items(); i += threads) {
      const Sample* item = samples.item(i, histogram.channels);
      for (int c = 0; c < histogram.channels; ++c) add(c, item[c]);
    }
  }
  __syncthreads();

  for (int c = 0; c < histogram.channels; ++c) {
    const Index first = histogram.first_counter(c);
    for (Index rank = threadIdx.x; rank < histogram.bins(c) + outlier_counters; rank += blockDim.x) {
      const std::uint32_t count = counters[first + rank];
      if (count != 0) atomicAdd(histogram.counters + first + counter_of_rank(rank, histogram.bins(c)), count);
    }
  }
}

template <class Sample>
void count_on_gpu(Device& device, Label label, const HistogramView<Sample>& histogram, Samples<Sample> samples) {
  const std::size_t shared =
      std::size_t{4} * (histogram.counter_count() + histogram.guide_size + histogram.level_count());
  const Hardware hardware = device.backend().hardware();
  // One wave of blocks, each with enough items to pay for loading the tables and adding the counts.
  const Index items_per_block = max(4 * threads_per_histogram, 8 * histogram.counter_count());
  const Index blocks = min<Index>((samples.items() + items_per_block - 1) / items_per_block,
                                  hardware.processors * (hardware.threads_each / threads_per_histogram));
  const bool in_fours =
      histogram.channels == 1 && samples.rows == 1 && reinterpret_cast<std::uintptr_t>(samples.first) % 16 == 0;
  const auto kernel = in_fours ? count_in_shared_memory<Sample, true> : count_in_shared_memory<Sample, false>;
  const auto work = [=, stream = device.backend().stream()](Gate gate) {
    kernel<<<blocks, threads_per_histogram, shared, stream>>>(gate, histogram, samples);
    check_cuda(cudaGetLastError(), label.name);
  };
  device.submit(label, work, {samples.items(), blocks, threads_per_histogram},
                [&] { return CountGuided<Sample>{histogram, samples}.describe(); });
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
  if (view.bins_before[view.channels] <= most_guided_bins) {
    const Index room = min<Index>(shared_words - view.counter_count() - view.level_count(), 4096) / view.channels;
    std::vector<std::uint32_t> table;
    for (int c = 0; c < view.channels; ++c) {
      view.guides[c] = BinGuide::fitted_to<Sample>(channels[c].levels(), min(room, 16 * view.bins(c)), table);
    }
    if (guide_table_.size() == 0) guide_table_ = {*device_, "histograms", 4096};
    guide_table_.upload(table);
    view.guide_table = guide_table_.data();
    view.guide_size = static_cast<Index>(table.size());
  }
  view.levels = levels_.data();
  view.counters = counters_.data();
  view_ = view;
  edges_ = std::move(channels);
}

template <class Sample>
void Histogram<Sample>::count(const char* label, Samples<Sample> samples, HistogramMethod method) {
  const std::size_t items = std::size_t{samples.items_per_row} * samples.rows;
  if (items >> 31 != 0) throw CapacityError("a histogram counts fewer than 2^31 items at a time");
  if (samples.rows > 1 && samples.row_stride < std::size_t{samples.items_per_row} * view_.channels) {
    throw InputError("a histogram's rows overlap: the stride is shorter than a row");
  }
  fill(*device_, label, view_.counters, view_.counter_count(), 0);
  if (items == 0) return;

  const Label reading{label, items * view_.channels * sizeof(Sample)};
  const bool guided = method == HistogramMethod::tuned && view_.guide_table != nullptr;
  bool outliers_only = false;
#ifdef __CUDACC__
  if (device_->is_gpu() && guided) return count_on_gpu(*device_, reading, view_, samples);
  if (device_->is_gpu() && method == HistogramMethod::cub) {
    device_->submit(reading, [this, samples](Gate /*gate*/) { cub_histogram(*device_, view_, edges_, samples); });
    outliers_only = true;
  }
#endif
  if (guided) return launch(*device_, reading, items, CountGuided<Sample>{view_, samples});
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
