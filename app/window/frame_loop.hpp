// The viewer's loop: input, then the simulation, then the picture and panels, then any capture.
#pragma once

#include "app/window/studio.hpp"
#include "app/window/window.hpp"

namespace cellglass {

/// The part of a frame that needs no window. `seconds` is the time since the last.
void update_viewer(Session& session, ViewState& view, const Studio& studio, double seconds);

/// Runs until the window is closed or Ctrl-C is pressed. Any clip is finished first, even after a fatal error.
void run_viewer(Window& window, Session& session, ViewState& view);

}  // namespace cellglass
