// Counts a few samples between uneven edges, and loses none of them.
#include "engine/containers/histogram.hpp"

#include <cmath>
#include <cstdio>

using namespace cellglass;

int main() {
  Device device;
  const std::vector<float> values{0.5F, 2, 3, 50, 100, -1, NAN};
  const Buffer<float> samples(device, "samples", values);
  Histogram<float> histogram(device, {Edges<float>({0, 1, 10, 100})});
  histogram.count("histogram", {samples.data(), 7});

  const std::vector<std::uint32_t> counters = histogram.download();
  const HistogramCounts counts = histogram.channel(counters, 0);
  std::printf("bins %u %u %u, below %u, above %u, NaN %u\n", counts.bins[0], counts.bins[1], counts.bins[2],
              counts.below, counts.above, counts.nan);
  return counts.bins[1] == 2 && counts.total() == 7 ? 0 : 1;
}
