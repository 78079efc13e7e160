// How much work suits this machine, so that the window stays alive whatever a slider asks for.
#pragma once

#include "engine/io/scene.hpp"
#include "engine/simulation.hpp"

namespace cellglass {

struct Machine {
  DeviceOptions options;  ///< with every automatic choice settled
  std::string name;
  std::string fallback_reason;
  double copy_bandwidth = 0;  ///< GB/s
  double marker_cost = 0;     ///< microseconds

  explicit Machine(const DeviceOptions& wanted);
  bool is_gpu() const { return options.backend == BackendChoice::cuda; }
  /// The upper end of the particle slider.
  double most_particles_to_explore() const { return is_gpu() ? 16'384'000 : 256'000; }
};

/// Replaces the scene's particle count by its hint for this machine, if it has one.
void size_to_machine(Scene& scene, const Machine& machine);

/// Throws InputError if changing one parameter would make a single step take seconds.
/// The estimate scales the neighbours that the simulation has now.
void check_step_stays_short(const Simulation& simulation, double mean_neighbours, const Settings& changed,
                            const Machine& machine);

}  // namespace cellglass
