// The parts of the layout that are not panels: the bar, the title rows, the banner and the caption.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

/// Of a title row, and of each line of the bar.
float row_height();
float bar_height(float width);
/// Its height must be bar_height().
void draw_bar(Context& context);

/// Fills the window that is open: the panel's title among those of its group, if any, its remarks, and its buttons.
void draw_title_row(Context& context, const Panel& panel, const Pane* group);

/// As much of its first line as fits, with an ellipsis for the rest.
std::string shortened(const std::string& words, float width);

/// 0 if there is nothing to say.
float banner_height(const Context& context, float width);
/// Whether there is a banner, and it takes one line of this width, so that it can stand in the scene's title row.
bool banner_fits_line(const Context& context, float width);
/// Fills the window that is open.
void draw_banner(Context& context);

/// 0 if there is no caption. `fallback` is shown if neither a lesson nor the person has one.
float caption_height(const Context& context, float width, const std::string& fallback);
void draw_caption(Context& context, const std::string& fallback);

}  // namespace cellglass
