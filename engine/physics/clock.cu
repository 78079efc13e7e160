#include "engine/physics/clock.hpp"

#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

/// "tick": one thread counts the step. Its time is the least that any launch costs.
struct Tick {
  Clock* clock;
  double dt;
  CELLGLASS_HD void operator()(Index /*i*/) const { *clock = {clock->step + 1, clock->time + dt}; }
};

}  // namespace

void tick(Device& device, Clock* clock, double dt) { launch(device, {"tick"}, 1, Tick{clock, dt}); }

}  // namespace cellglass
