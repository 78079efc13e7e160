// Decides when the window may stop drawing, because the next frame would look like the last.
#pragma once

#include "app/window/application.hpp"

namespace cellglass {

class Wakefulness {
 public:
  /// Something has happened that the viewer does not know of, such as input.
  void wake() { still_frames_ = 0, still_seconds_ = 0; }
  /// After each frame, which took `seconds`. It takes the panels' requests for more frames.
  void follow(Application& app, double seconds);
  /// What is drawn lags a few frames behind a change, and a tooltip comes a while after the mouse has stopped.
  bool may_sleep() const { return still_frames_ >= 5 && still_seconds_ >= 0.5; }

 private:
  int still_frames_ = 0;
  double still_seconds_ = 0;
  Vec3d eye_;
};

/// Whether the current ImGui context has input that no frame has taken yet, or a key or a button that is held down.
bool has_input();

}  // namespace cellglass
