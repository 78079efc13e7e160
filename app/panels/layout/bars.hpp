// The parts of the layout that are not panels: the banner above the scene, the caption below it, and the status bar.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

/// Draws at the cursor, and returns the height that it takes, which is 0 if it has nothing to say.
float draw_banner(Context& context, float width);
/// 0 if there is no caption.
float caption_height(Context& context, float width);
void draw_caption(Context& context);
void draw_status_bar(Context& context);

}  // namespace cellglass
