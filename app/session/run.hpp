// One simulation with everything that watches it. Opening or restarting a scene makes a new one.
#pragma once

#include "app/render/shared_buffers.hpp"
#include "app/session/history.hpp"
#include "app/session/start.hpp"
#include "engine/observe/observer.hpp"
#include "engine/rewind.hpp"

namespace cellglass {

struct SceneRun {
  /// The most device memory that rewinding takes; it also never takes more than a quarter of what is free.
  static constexpr std::size_t rewind_budget = std::size_t{1} << 30;

  Simulation simulation;
  SharedBuffers buffers;
  Observer observer;
  Rewind rewind;
  ReadingHistory readings;

  SceneRun(const Scene& scene, const DeviceOptions& options, bool try_interop)
      : simulation(scene.recipe, options, sizeof(Sphere) + most_channels * sizeof(float)),
        buffers(simulation.device(), simulation.particles().size(), try_interop),
        observer(simulation.device()),
        rewind(simulation,
               scene.is_still() ? 0 : std::min(rewind_budget, simulation.device().backend().free_bytes() / 4)) {
    resume_if_saved(simulation, scene);
    rewind.remember();
  }
};

}  // namespace cellglass
