// What the picture's colours mean, and a card on whatever is selected or lit.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

void draw_legends(Context& context, const Appearance& appearance, ImVec2 corner, ImVec2 size);

}  // namespace cellglass
