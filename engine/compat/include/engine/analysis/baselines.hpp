// Deprecated: include engine/benchmark/baselines.hpp.
#pragma once

#include "engine/benchmark/baselines.hpp"
