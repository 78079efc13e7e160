// Deprecated names of engine/physics/clock.hpp, which includes this at its end.
#pragma once

#include "engine/physics/clock.hpp"

namespace cellglass {

[[deprecated("use advance_clock")]] inline void tick(Device& device, Clock* clock, double dt) {
  advance_clock(device, clock, dt);
}

}  // namespace cellglass
