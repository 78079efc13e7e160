// The velocities with which a model starts from a file.
#pragma once

#include "engine/physics/model.hpp"

namespace cellglass {

/// Of a file's velocities, for unit masses and less their drift. It is 0 if there are none.
double temperature_in(const ParticleData& data, int dimensions);

/// Waits. If the particles move and their file has velocities, they take those. Whether they did.
bool take_velocities_of_file(Particles& particles);

}  // namespace cellglass
