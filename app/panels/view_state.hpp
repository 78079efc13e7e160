// What the panels remember between frames: the layout, forms, and what is under the mouse.
#pragma once

#include <imgui.h>

#include <map>

#include "app/panels/browse/browse_state.hpp"
#include "app/panels/explore/chart_state.hpp"
#include "app/panels/layout/arrangement.hpp"
#include "app/panels/links/link_state.hpp"
#include "app/panels/step/step_state.hpp"
#include "app/panels/teach/teach_state.hpp"
#include "app/viewer/commands.hpp"

namespace cellglass {

/// How a particle file is to be read.
struct OpenAsForm {
  int format = 0;  ///< by the file's name, or else one more than a place in format_names()
  std::string columns, atom_style;
};

struct ViewState : Arrangement, LinkState, ChartState {
  struct Place {
    ImVec2 corner, size;
  };

  std::string tab;          ///< a panel to show in the next frame
  std::string highlight;    ///< a panel that a lesson points at
  bool presenting = false;  ///< full screen
  bool is_banner_in_title = false;
  bool is_animating = false;  ///< a panel has asked for another frame
  std::optional<Hand::Action> tool;
  double frames_per_second = 0;
  int lesson_steps_seen = 0, file_questions_seen = 0, kernel_files_seen = 0;  ///< of those that the viewer has counted

  std::string caption;         ///< shown under the scene, outside a lesson
  bool hides_caption = false;  ///< for a handout, which sets it as text
  Path folder = ".";
  std::string save_path = "my-scene";
  bool replace_saved = false;
  bool asks_how_to_open = false;  ///< the browser lists every file, and a click leads to the form
  OpenAsForm open_as;
  BrowseState browse;
  StepState stepping;
  TeachState teach;
  CaptureForm capture;

  /// A slider that restarts the scene holds its value here until it is let go.
  std::optional<std::pair<std::string, double>> held_slider;
  std::string dragged_slider;  ///< one that has set its parameter and is still held

  /// Where each panel, parameter and named button was last drawn.
  std::map<std::string, Place, std::less<>> places;
};

}  // namespace cellglass
