// Deprecated: include engine/observe/cell_fields.hpp.
#pragma once

#include "engine/analysis/summary.hpp"
#include "engine/observe/cell_fields.hpp"
