// The viewer's loop: input, then the simulation, then the picture and panels, then any capture.
#pragma once

#include "app/window/studio.hpp"
#include "app/window/window.hpp"

namespace cellglass {

/// The part of a frame that needs no window. `seconds` is the time since the last.
void update_viewer(Session& session, ViewState& view, const Studio& studio, double seconds);

/// Runs `frames`, and then finishes any clip or export. If the GPU or a bug stops them, it says so, saves the set-up in the
/// working folder, finishes them with no further call to CUDA or OpenGL, and returns false.
bool keep_work_after(Session& session, ViewState& view, Studio& studio, const std::function<void()>& frames);

/// Runs until the window is closed or Ctrl-C is pressed. After such a failure, the process exits with status 1.
void run_viewer(Window& window, Session& session, ViewState& view);

}  // namespace cellglass
