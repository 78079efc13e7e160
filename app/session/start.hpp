// From a scene to its running simulation.
#pragma once

#include "engine/io/scene.hpp"
#include "engine/simulation.hpp"

namespace cellglass {

/// If the scene came from a checkpoint, puts its state into a simulation made from its recipe.
inline void resume_if_saved(Simulation& simulation, const Scene& scene) {
  if (!scene.state) return;
  simulation.restore(*scene.state);
  for (const auto& [name, value] : scene.later_changes) simulation.set(name, value);
}

}  // namespace cellglass
