// The memory bandwidth and the rate of arithmetic that kernels are compared with.
#include <algorithm>

#include "engine/core/vector.hpp"
#include "engine/device/buffer.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

struct CopyVectors {
  const Packed* from;
  Packed* to;
  CELLGLASS_HD void operator()(Index i) const { to[i] = from[i]; }
};

/// Chains that do not wait for each other, so that the arithmetic units are never idle.
struct MultiplyAndAdd {
  static constexpr int chains = 32;
  float factor, term;
  int rounds;
  float* sums;

  CELLGLASS_HD void operator()(Index i) const {
    float values[chains];
    for (int k = 0; k < chains; ++k) values[k] = static_cast<float>(k + i % 7);
    for (int round = 0; round < rounds; ++round) {
#ifdef __CUDA_ARCH__
      for (float& value : values) value = fmaf(value, factor, term);
#else
      for (float& value : values) value = value * factor + term;
#endif
    }
    float sum = 0;
    for (const float value : values) sum += value;
    sums[i] = sum;
  }
};

/// In microseconds: the best of a few runs of `queue(round)`.
template <class Queue>
double best_time_of(Device& device, Queue queue) {
  const auto start = device.backend().make_marker();
  const auto stop = device.backend().make_marker();
  double best = INFINITY;
  for (int round = 0; round < 5; ++round) {
    start->place();
    queue(round);
    stop->place();
    stop->wait();
    best = std::min<double>(best, stop->microseconds_since(*start));
  }
  return best;
}

}  // namespace

double measure_copy_bandwidth(const DeviceOptions& options) {
  Device device(options);
  // Larger than the last cache of any card or processor that we know, if there is room.
  const std::size_t bytes =
      std::min(std::size_t{device.is_gpu() ? 256U : 64U} << 20, device.backend().free_bytes() / 4);
  const Buffer<Packed> a(device, "copy", bytes / sizeof(Packed));
  const Buffer<Packed> b(device, "copy", a.size());
  return 2e-3 * static_cast<double>(a.bytes()) / best_time_of(device, [&](int round) {
           launch(device, {"copy"}, a.size(),
                  round % 2 == 0 ? CopyVectors{a.data(), b.data()} : CopyVectors{b.data(), a.data()});
         });
}

double measure_flop_rate(const DeviceOptions& options) {
  Device device(options);
  const int rounds = device.is_gpu() ? 512 : 32;
  const Buffer<float> sums(device, "sums", device.is_gpu() ? 1U << 20 : 16384U * device.options().threads);
  const MultiplyAndAdd body{0.5F, 1, rounds, sums.data()};
  const double operations = 2.0 * MultiplyAndAdd::chains * rounds * static_cast<double>(sums.size());
  return 1e-3 * operations /
         best_time_of(device, [&](int /*round*/) { launch(device, {"multiply"}, sums.size(), body); });
}

}  // namespace cellglass
