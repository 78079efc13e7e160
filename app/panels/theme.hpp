// Fonts and style, for the ImGui and ImPlot contexts that are current.
#pragma once

#include "app/render/palette.hpp"

namespace cellglass {

/// Once for each context: IBM Plex Sans, regular and then semibold.
void load_fonts();
void apply_theme(const Palette& colours, float scale);

}  // namespace cellglass
