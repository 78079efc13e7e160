#include "app/session/timed_steps.hpp"

#include <algorithm>

#include "engine/compat/labels.hpp"

namespace cellglass {

// Each batch is read while the next is running, as the viewer reads its frames.
void advance_timed(Simulation& simulation, std::uint64_t steps, KernelHistory& history) {
  constexpr std::uint64_t longest_batch = 10;
  Device& device = simulation.device();
  const std::uint64_t first = simulation.clock().step;
  std::vector<std::pair<std::uint64_t, std::vector<KernelTime>>> batches;
  for (std::uint64_t earlier = 0; steps > 0 || earlier > 0;) {
    const std::uint64_t batch = std::min(steps, longest_batch);
    device.timings().enable(true);
    simulation.queue(batch);
    device.timings().enable(false);
    const auto times = device.timings().end_frame();
    if (earlier > 0) batches.emplace_back(earlier, std::vector(times.begin(), times.end()));
    steps -= earlier = batch;
  }

  std::uint64_t worked = read(device, simulation.subject().clock).step - first;  // the clock stops at a fault
  for (const auto& [length, times] : batches) {
    if (length > worked) break;
    worked -= length;
    history.add(times, simulation.stages(), length, false);
  }
  simulation.finish();
}

nlohmann::ordered_json timings_as_json(const KernelHistory& history, Device& device) {
  double total = 0;
  for (const KernelHistory::Kernel& kernel : history.kernels()) total += kernel.whole.microseconds;
  nlohmann::ordered_json json;
  for (const KernelHistory::Kernel& kernel : history.kernels()) {
    const std::string key(released_label(kernel.name));
    json["kernel_us"][key] = kernel.median;
    json["kernel_mean_us"][key] = kernel.whole.mean();
    json["kernel_share"][key] = kernel.whole.microseconds / total;
    json["kernel_ran"][key] = kernel.whole.share_run();
    if (kernel.whole.bytes > 0) json["kernel_gb_per_s"][key] = kernel.whole.gigabytes_per_second();
  }
  json["marker_us"] = measure_marker_cost(device);
  return json;
}

}  // namespace cellglass
