// The viewer's loop: input, then the simulation, then the picture and panels, then any capture.
#pragma once

#include "app/window/recorder.hpp"
#include "app/window/window.hpp"

namespace cellglass {

/// The part of a frame that needs no window, and whether it was completed. `seconds` is the time since the last.
bool update_viewer(Viewer& viewer, const Recorder& recorder, double seconds);

/// Runs `frames`, and then finishes any clip or export. If the GPU or a bug stops them, it says so, saves the set-up in
/// the working folder, finishes them with no further call to CUDA or OpenGL, and returns false.
bool keep_work_after(Application& app, Recorder& recorder, const std::function<void()>& frames);

/// Runs until the window is closed or Ctrl-C is pressed. After such a failure, the process exits with status 1.
void run_viewer(Window& window, Application& app);

}  // namespace cellglass
