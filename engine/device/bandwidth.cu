// The memory bandwidth that kernels are compared with.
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

}  // namespace

double measure_copy_bandwidth(const DeviceOptions& options) {
  Device device(options);
  // Larger than the last cache of any card or processor that we know, if there is room.
  const std::size_t bytes =
      std::min(std::size_t{device.is_gpu() ? 256U : 64U} << 20, device.backend().free_bytes() / 4);
  const Buffer<Packed> a(device, "copy", bytes / sizeof(Packed));
  const Buffer<Packed> b(device, "copy", a.size());
  const auto start = device.backend().make_marker();
  const auto stop = device.backend().make_marker();
  double best = 0;
  for (int round = 0; round < 5; ++round) {
    start->place();
    launch(device, {"copy"}, a.size(),
           round % 2 == 0 ? CopyVectors{a.data(), b.data()} : CopyVectors{b.data(), a.data()});
    stop->place();
    stop->wait();
    best = std::max(best, 2e-3 * static_cast<double>(a.bytes()) / stop->microseconds_since(*start));
  }
  return best;
}

}  // namespace cellglass
