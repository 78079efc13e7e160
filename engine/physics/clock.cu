#include "engine/physics/clock.hpp"

#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

/// "clock": one thread counts the step. Its time is the least that any launch costs.
struct AdvanceClock {
  Clock* clock;
  double dt;

  KernelInfo describe() const { return KernelInfo(StageRole::clock).updates(clock); }
  CELLGLASS_HD void operator()(Index /*i*/) const { *clock = {clock->step + 1, clock->time + dt}; }
};

}  // namespace

void advance_clock(Device& device, Clock* clock, double dt) { launch(device, {"clock"}, 1, AdvanceClock{clock, dt}); }

}  // namespace cellglass
