// What the Lab, the questions and the lesson editor remember between frames.
#pragma once

#include <string>

namespace cellglass {

struct TeachState {
  std::string answer;  ///< as far as it has been typed
  std::string draft_path = "my-lesson.toml";
  std::size_t draft_step = 0;  ///< that is being edited
  std::string hinted_exercise;
  std::size_t hints_shown = 0;
  int line_to_show = 0;  ///< the editor scrolls there; 0 for nowhere
};

}  // namespace cellglass
