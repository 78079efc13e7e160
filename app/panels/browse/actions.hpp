// Every command that a person can give by name, declared once. The keys, the searchable list and the manual read it.
#pragma once

#include <functional>
#include <span>

#include "app/panels/panel.hpp"

namespace cellglass {

struct Shortcut {
  ImGuiKeyChord chord = ImGuiKey_None;
  const char* name = "";  ///< as it is shown
  bool repeats = false;   ///< while it is held down
  ImWchar character = 0;  ///< that does the same, wherever the keyboard has it
};

struct Action {
  std::string title;
  Shortcut key;
  std::function<void(Context&)> run;  ///< empty for what only the mouse does
  std::string help;
  std::function<bool(const Context&)> is_on;  ///< for a switch
  const char* group = "";
};

/// All but those that open a scene or a lesson, which have no keys and take a moment to read.
std::span<const Action> standing_actions();
/// Group by group.
std::span<const Action> all_actions();

/// Those that have every word of the search, the ones whose title says it first.
std::vector<const Action*> actions_matching(std::string_view search);
/// A page of Markdown.
std::string actions_reference();

}  // namespace cellglass
