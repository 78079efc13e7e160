// One simulation with everything that watches it. Opening or restarting a scene makes a new one.
#pragma once

#include "app/session/start.hpp"
#include "engine/observe/observer.hpp"
#include "engine/rewind.hpp"

namespace cellglass {

/// Times a device's launches, if `on`, until the end of the scope.
class TimedScope {
 public:
  TimedScope(Device& device, bool on) : timings_(device.timings()) { timings_.enable(on); }
  TimedScope(const TimedScope&) = delete;
  TimedScope& operator=(const TimedScope&) = delete;
  ~TimedScope() { timings_.enable(false); }

 private:
  Timings& timings_;
};

struct LiveScene {
  /// The most device memory that rewinding takes; it also never takes more than a quarter of what is free.
  static constexpr std::size_t rewind_budget = std::size_t{1} << 30;

  Simulation simulation;
  Observer observer;
  Rewind rewind;

  /// `spare_bytes` for each particle are left free for observing and drawing.
  LiveScene(const Scene& scene, const DeviceOptions& options, std::size_t spare_bytes)
      : simulation(scene.recipe, options, spare_bytes),
        observer(simulation.device()),
        rewind(simulation, scene.is_still() ? 0 : std::min(rewind_budget, free_beyond(spare_bytes) / 4)) {
    resume_if_saved(simulation, scene);
    rewind.remember();
  }

 private:
  std::size_t free_beyond(std::size_t spare_bytes) {
    const std::size_t free = simulation.device().backend().free_bytes();
    return free - std::min(free, spare_bytes * simulation.particles().size());
  }
};

}  // namespace cellglass
