// Deprecated: include engine/raster/splat.hpp.
#pragma once

#include "engine/analysis/drawing.hpp"
#include "engine/raster/splat.hpp"
