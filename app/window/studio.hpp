// Carries out the Capture tab's requests, on a screen of its own so that the window's size does not matter.
#pragma once

#include <chrono>

#include "app/window/screen.hpp"

namespace cellglass {

class Studio {
 public:
  /// Starts, feeds or stops a capture. Failures become notices.
  void serve(Session& session, ViewState& view);
  /// Finishes any clip, and says where it went.
  void stop(Session& session, ViewState& view);
  void abandon_last_frame();

  /// The time that a frame of the clip stands for; nothing if none is being recorded.
  std::optional<double> frame_seconds() const;

 private:
  void start(Session& session, ViewState& view, bool is_still);
  void add_frame(Session& session, ViewState& view);

  std::unique_ptr<Screen> screen_;
  std::unique_ptr<Recording> recording_;
  Shot shot_;
  int frames_wanted_ = 0;  ///< 0 for no limit
  std::chrono::steady_clock::time_point started_;
};

/// "frame 30 of 300, 12 s left".
std::string progress_text(int done, int wanted, std::chrono::steady_clock::time_point started);

}  // namespace cellglass
