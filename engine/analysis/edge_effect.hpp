// Near a wall or an open face, part of the shell round a particle lies outside, where there is nothing to count.
#pragma once

#include "engine/space/box.hpp"

namespace cellglass {

/// For a centre anywhere in a region, the mean share of its shell of this radius that is inside the region too.
/// The region has the shape of the box, with each edge shortened to its share in `filled`. Periodic axes lose nothing.
double share_of_shell_inside(const Box& box, Vec3d filled, double radius);

}  // namespace cellglass
