// The step count lives on the device: a replayed graph needs it, and after a fault it says where work stopped.
#pragma once

#include "engine/device/device.hpp"

namespace cellglass {

struct Clock {
  std::uint64_t step = 0;  ///< steps completed
  double time = 0;
};

/// Queues the last stage of a step.
void advance_clock(Device& device, Clock* clock, double dt);

}  // namespace cellglass

#include "engine/compat/clock.hpp"
