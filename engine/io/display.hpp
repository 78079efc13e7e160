// How a scene is shown. These are parameters like any other, so scene files and --set reach them too.
#pragma once

#include "engine/core/parameters.hpp"

namespace cellglass {

enum class Reference : std::uint8_t { none, yarnell, martin_moyce };

Settings default_display();

}  // namespace cellglass
