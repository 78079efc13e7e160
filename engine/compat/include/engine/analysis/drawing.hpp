// Deprecated: include engine/raster/drawing.hpp.
#pragma once

#include "engine/raster/drawing.hpp"

namespace cellglass {

using Canvas [[deprecated("use DrawBuffers")]] = DrawBuffers;

}  // namespace cellglass
