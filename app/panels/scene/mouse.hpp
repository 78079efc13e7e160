// What the mouse does in the picture.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

/// For the item just drawn, which is the picture.
void handle_mouse(Context& context, const Camera& camera, ImVec2 corner, ImVec2 size);

}  // namespace cellglass
