// Taking positions from a caller's own array of floats, which stays on the device.
#pragma once

#include "engine/space/particles.hpp"

namespace cellglass {

/// Encodes point k, whose x, y and (in 3D) z start at `coordinates[k * stride]`, as the next position with id k.
/// The array is in the device's memory, and is read in the order of the device's stream. Build the search next.
/// Waits, and throws InputError naming the first point that is not finite, or is outside the box on an axis that
/// is not periodic.
void load_points(Particles& particles, const float* coordinates, std::size_t stride);

}  // namespace cellglass
