#include "app/session/machine.hpp"

namespace cellglass {

Machine::Machine(const DeviceOptions& wanted) {
  Device device(wanted);
  options = device.options();
  name = device.backend().name();
  fallback_reason = device.fallback_reason();
  copy_bandwidth = measure_copy_bandwidth(options);
  marker_cost = measure_marker_cost(device);
}

}  // namespace cellglass
