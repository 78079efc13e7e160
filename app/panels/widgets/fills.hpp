// Large areas of the window. ImGui would blend them a pixel at a time, which is most of a software renderer's frame,
// so where they are opaque they are cleared or copied instead.
#pragma once

#include <imgui.h>

#include <glm/glm.hpp>

#include "app/render/gl.hpp"

namespace cellglass {

/// An opaque rectangle with round corners.
void add_panel_background(ImVec2 top_left, ImVec2 bottom_right, glm::vec4 colour, float rounding);

void add_premultiplied_image(const Target& image, ImVec2 top_left, ImVec2 bottom_right, bool is_opaque = false);

}  // namespace cellglass
