// Deprecated: include engine/device/array_info.hpp.
#pragma once

#include "engine/device/array_info.hpp"
#include "engine/search/options.hpp"
