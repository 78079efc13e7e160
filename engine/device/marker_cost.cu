// What timing a launch adds to it. On a GPU, a marker also stops the next kernel from being set up during the last.
#include <algorithm>

#include "engine/device/buffer.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

struct DoNothing {
  CELLGLASS_HD void operator()(Index /*i*/) const {}
};

}  // namespace

double measure_marker_cost(Device& device) {
  constexpr int launches = 32;
  Backend& backend = device.backend();
  std::array<std::unique_ptr<Marker>, launches + 1> markers;
  for (auto& marker : markers) marker = backend.make_marker();
  const Stages nothing = device.record([&] { launch(device, {"nothing"}, 1, DoNothing{}); });
  // Copies keep a GPU busy while the launches are queued, or it would be the host's pace that was measured.
  const std::size_t half = device.is_gpu() ? std::size_t{1} << 24 : 1;
  const Buffer<std::byte> ballast(device, "ballast", 2 * half);
  const auto time_of_each = [&](bool marked) {
    std::array<double, 5> times{};
    for (double& time : times) {
      for (int k = 0; k < 96; ++k) backend.copy(ballast.data() + half, ballast.data(), half);
      markers.front()->place();
      for (int k = 1; k <= launches; ++k) {
        nothing.front().enqueue();
        if (marked || k == launches) markers[k]->place();
      }
      markers.back()->wait();
      time = markers.back()->microseconds_since(*markers.front()) / launches;
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
  };
  return std::max(time_of_each(true) - time_of_each(false), 1e-3);
}

}  // namespace cellglass
