// What the picture's colours mean.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

void draw_legends(Context& context, const Appearance& appearance, ImVec2 corner, ImVec2 size);

}  // namespace cellglass
