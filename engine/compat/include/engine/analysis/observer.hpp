// Deprecated: include engine/observe/observer.hpp.
#pragma once

#include "engine/analysis/summary.hpp"
#include "engine/observe/observer.hpp"
