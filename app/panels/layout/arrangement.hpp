// Which panels are on show, and where.
#pragma once

#include <optional>

#include "app/workspaces/plans.hpp"

namespace cellglass {

struct Arrangement {
  struct Remembered {
    Settings layout;
    bool show_controls = false;
  };

  Settings layout = default_layout();
  bool show_controls = false;
  bool shows_author = false;                ///< the lesson editor, beside everything else
  bool shows_tools = false;                 ///< in place of the workspace
  std::string maximised;                    ///< a panel; empty for none
  std::string hovered_panel, last_shown;    ///< panels
  std::optional<Remembered> before_lesson;  ///< while a lesson chooses the workspace
};

}  // namespace cellglass
