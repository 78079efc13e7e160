// Stills that are not pixels: a figure as SVG or PDF, and a panel's numbers as CSV.
#pragma once

#include "app/window/gui.hpp"

namespace cellglass {

/// By its extension.
bool is_figure_file(const Path& path);

/// Throws InputError, before any work is done, if it could not be written or would have no numbers.
void check_can_save_figure(const Path& path, const Panel* alone, Overwrite overwrite);

void save_figure(Application& app, Gui& gui, GuiOptions options, const Path& path, Overwrite overwrite);

}  // namespace cellglass
