// Deprecated: include engine/observe/snapshot.hpp.
#pragma once

#include "engine/analysis/summary.hpp"
#include "engine/observe/snapshot.hpp"
