// How much work suits this machine.
#pragma once

#include "app/session/machine.hpp"
#include "engine/io/scene.hpp"
#include "engine/simulation.hpp"

namespace cellglass {

/// Replaces the scene's particle count by its hint for this machine, if it has one.
void size_to_machine(Scene& scene, const Machine& machine);

/// Throws InputError if changing one parameter would make a single step take more than about five seconds.
/// The estimate scales the neighbours that the simulation has now.
void check_step_stays_short(const Simulation& simulation, double mean_neighbours, const Settings& changed,
                            const Machine& machine);

}  // namespace cellglass
