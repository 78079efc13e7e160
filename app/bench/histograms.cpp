// Histograms of Rayleigh samples, against CUB's HistogramRange.
#include <algorithm>

#include "app/bench/bench.hpp"
#include "engine/benchmark/baselines.hpp"
#include "engine/containers/histogram.hpp"
#include "engine/core/random.hpp"

namespace cellglass {
namespace {

constexpr Index sample_count = 1U << 26;

float rayleigh_at(double share) { return static_cast<float>(std::sqrt(-2 * std::log1p(-share))); }

/// Levels from a rising function of the share of the way along them.
Edges<float> edges_from(Index bins, const std::function<float(double)>& level_at) {
  std::vector<float> levels(bins + 1);
  for (Index k = 0; k <= bins; ++k) levels[k] = level_at(static_cast<double>(k) / bins);
  return Edges<float>(levels);
}

/// CUB alone, without the pass for the outliers that Histogram adds to it. A CPU's baseline is the plain method.
void count_by_baseline([[maybe_unused]] Device& device, Histogram<float>& histogram, Samples<float> samples) {
#ifdef CELLGLASS_CUDA
  if (device.is_gpu()) return cub_histogram(device, histogram.view(), histogram.edges(), samples);
#endif
  histogram.count("baseline", samples, HistogramMethod::plain);
}

void measure(const Bench& bench, const Edges<float>& edges, std::span<const float> values, BenchRow& row) {
  Device device(bench.device);
  const Buffer<float> samples(device, "samples", values);
  const Buffer<float> sink(device, "samples", 1);
  const Samples<float> all{samples.data(), static_cast<Index>(samples.size())};
  Histogram<float> ours(device, {edges});
  Histogram<float> theirs(device, {edges});
  row.median_us = median_us(device, [&] { ours.count("histogram", all); });
  row.baseline_us = median_us(device, [&] { count_by_baseline(device, theirs, all); });
  row.floor_us = median_us(device, [&] { read_all(device, samples, sink.data()); });
  const std::vector<std::uint32_t> counted = ours.download();
  const std::vector<std::uint32_t> expected = theirs.download();
  row.verified = std::ranges::equal(ours.channel(counted, 0).bins, theirs.channel(expected, 0).bins) &&
                 ours.channel(counted, 0).total() == values.size();
}

}  // namespace

void bench_histograms(const Bench& bench) {
  std::vector<float> rayleigh;
  const auto add = [&](const char* name, Goal goal, const Edges<float>& edges, float scale = 1, float offset = 0) {
    bench.row(std::string("histogram/") + name, sample_count, goal, [&](BenchRow& row) {
      for (Random random(3, 0); rayleigh.size() < row.items;) rayleigh.push_back(rayleigh_at(random.uniform()));
      std::vector<float> values(row.items);
      std::ranges::transform(rayleigh, values.begin(), [&](float value) { return value * scale + offset; });
      measure(bench, edges, values, row);
    });
  };
  const Edges<float> logarithmic = Edges<float>::logarithmic(0.01F, 6, 256);
  add("edges-256", {8}, logarithmic);
  add("edges-4096", {10}, Edges<float>::logarithmic(0.01F, 6, 4096));
  add("quantile-256", {}, edges_from(256, [](double share) { return rayleigh_at(0.9999 * share); }));
  add("clustered-256", {}, edges_from(256, [](double share) { return 1 + std::pow(2.2 * share - 0.95, 5); }));
  add("negative-256", {}, edges_from(256, [](double share) { return std::sinh(4 * share - 2); }), 1, -1.25F);
  add("one-bin-256", {}, logarithmic, 0, 1);
}

}  // namespace cellglass
