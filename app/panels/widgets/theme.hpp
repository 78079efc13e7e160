// Colours and spacing, for the ImGui and ImPlot contexts that are current.
#pragma once

#include "app/render/palette.hpp"

namespace cellglass {

void apply_theme(const Palette& colours, float scale);

}  // namespace cellglass
