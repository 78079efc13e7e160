// Deprecated: include engine/analysis/radial_distribution.hpp.
#pragma once

#include "engine/analysis/radial_distribution.hpp"
#include "engine/analysis/summary.hpp"
