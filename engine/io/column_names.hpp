// From the headings that programs write to the names that mean something here.
#pragma once

#include "engine/space/particle_data.hpp"

namespace cellglass {

/// Joins columns such as vx, vy and vz into vectors, and gives each column a name that no other has in any letter case.
/// It adds a radius from a diameter, and a velocity from ASE's momenta.
void name_columns(ParticleData& data);

/// As ASE takes it: from the column `masses`, or else `mass`, or else the element. Otherwise it is 1.
std::vector<double> masses_in(const ParticleData& data);

}  // namespace cellglass
