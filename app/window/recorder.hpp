// Carries out the Capture panel's requests, with a Gui of its own so that the window's size does not matter.
#pragma once

#include <chrono>

#include "app/capture/recording.hpp"
#include "app/window/gui.hpp"

namespace cellglass {

class Recorder {
 public:
  /// Starts, feeds or stops a capture, after a frame that was completed. Failures become notices.
  void serve(Application& app);
  /// Finishes any clip, and says where it went.
  void stop(Application& app);
  void abandon_last_frame();

  /// The time that a frame of the clip stands for; nothing if none is being recorded.
  std::optional<double> frame_seconds() const;

 private:
  void start(Application& app, const CaptureForm& form, bool is_still);
  void save_figure_now(Application& app, const Path& path, Overwrite overwrite);
  void add_frame(Application& app);
  std::unique_ptr<Recording> take_recording(Application& app);

  std::unique_ptr<Gui> gui_;
  std::unique_ptr<Recording> recording_;
  GuiOptions options_;
  int frames_wanted_ = 0;  ///< 0 for no limit
  std::chrono::steady_clock::time_point started_;
};

/// Gives the frame that was just added its subtitle: the caption, with any question and its answer.
void add_subtitle(Recording& recording, const Application& app);

/// "frame 30 of 300, 12 s left".
std::string progress_text(int done, int wanted, std::chrono::steady_clock::time_point started);

}  // namespace cellglass
