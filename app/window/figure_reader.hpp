// Reads the frame that ImGui has just laid out back into shapes, text and images.
#pragma once

#include "app/capture/figure.hpp"

namespace cellglass {

/// Of the current ImGui context. The frame must have been drawn with no anti-aliasing.
VectorFigure read_figure(bool has_transparent_images);

}  // namespace cellglass
