// The lines that the host draws: the box, and the obstacles.
#pragma once

#include <vector>

#include "engine/physics/obstacles.hpp"
#include "engine/raster/drawing.hpp"

namespace cellglass {

std::vector<Segment> outlines_of(const Box& box, const Obstacles& obstacles);

}  // namespace cellglass
