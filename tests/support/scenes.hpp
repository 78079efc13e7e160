// Short ways to set a simulation up, and to read it.
#pragma once

#include <cstring>

#include "engine/io/scene.hpp"
#include "engine/simulation.hpp"
#include "tests/support/support.hpp"

namespace cellglass {

using Changes = std::vector<std::pair<std::string, std::string>>;

inline Scene scene_with(Scene scene, const Changes& changes) {
  for (const auto& [name, value] : changes) scene.settings_with(name).set(name, value);
  return scene;
}

/// The same scene in two dimensions.
inline Recipe flattened(Recipe recipe) {
  recipe.box = Box::with(recipe.box.boundaries[0], {recipe.box.lengths.x, recipe.box.lengths.y, 0});
  return recipe;
}

inline Recipe recipe_of(const std::string& scene, const Changes& changes) {
  return scene_with(load_scene(scene), changes).recipe;
}

inline double reading(Simulation& simulation, std::string_view key) {
  for (const Reading& one : simulation.readings()) {
    if (key == one.key) return one.value;
  }
  throw Error("no reading " + std::string(key));
}

/// The mean of a reading over `samples` looks, `steps` apart.
inline double mean_reading(Simulation& simulation, std::string_view key, int samples, int steps) {
  double sum = 0;
  for (int k = 0; k < samples; ++k) {
    simulation.advance(steps);
    sum += reading(simulation, key);
  }
  return sum / samples;
}

/// Puts the particles, by id, in another box with other positions and velocities. Masses stay.
inline void place(Simulation& simulation, const Box& box, const std::vector<Vec3d>& points,
                  const std::vector<Vec3>& velocities) {
  Particles& particles = simulation.particles();
  std::vector<Packed> packed = particles.values_by_id<Packed>("velocity");
  State state = simulation.save();
  for (ParticleId id = 0; id < points.size(); ++id) {
    const Position position = encode(box, points[id], id);
    packed[id].vector = velocities[id];
    std::memcpy(&state.attributes[0].values[id * sizeof position], &position, sizeof position);
  }
  state.box = box;
  simulation.restore(state);
  particles.assign_by_id("velocity", std::as_bytes(std::span(packed)));
  simulation.resume(box, state.clock, Settings(simulation.recipe().settings));
}

}  // namespace cellglass
