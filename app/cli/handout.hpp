// cellglass record LESSON --out F.html
#pragma once

#include "app/window/gui.hpp"

namespace cellglass {

/// Plays the viewer's lesson from its start, and returns the page. A step that runs does so for `frames` frames, or
/// else for as long as it is held in a video.
std::string play_for_handout(Application& app, const GuiOptions& options, std::optional<int> frames);

/// With nobody watching, what the window would show as a notice must stop the recording.
void check_nothing_went_wrong(const Viewer& viewer);

}  // namespace cellglass
