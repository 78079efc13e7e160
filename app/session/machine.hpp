// The device that simulations run on, and what was measured of it.
#pragma once

#include "engine/device/device.hpp"

namespace cellglass {

struct Machine {
  DeviceOptions options;  ///< with every automatic choice settled
  std::string name;
  std::string fallback_reason;
  double copy_bandwidth = 0;  ///< GB/s
  double marker_cost = 0;     ///< microseconds

  Machine() = default;
  explicit Machine(const DeviceOptions& wanted);
  bool is_gpu() const { return options.backend == BackendChoice::cuda; }
  /// The upper end of the particle slider.
  double most_particles_to_explore() const { return is_gpu() ? 16'384'000 : 256'000; }
};

}  // namespace cellglass
