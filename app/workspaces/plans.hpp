// The workspaces, as data: each is a tree of splits whose leaves are small groups of panels.
#pragma once

#include <span>

#include "engine/core/parameters.hpp"

namespace cellglass {

/// A part of the window: either two parts with a splitter between them, or a group that shows one of its panels.
struct Pane {
  std::string name;  ///< of the setting that holds the split's share or the group's choice
  std::vector<std::string> panels;
  std::vector<Pane> parts;
  bool is_stacked = false;  ///< otherwise its parts are side by side
  double share = 0.5;       ///< of the first part, until the splitter is dragged
};

/// The choice that folds a group away, if the group lists it.
inline constexpr const char* no_panel = "none";

struct WorkspacePlan {
  const char* name;  ///< in lessons, in the preferences, and for --workspace
  const char* title;
  const char* help;
  Pane root;                        ///< the subject, which has half of the window, and then a column beside it
  bool is_for_an_audience = false;  ///< its type grows with the window, and it always has a caption
};

/// In the order of their keys, from 1.
std::span<const WorkspacePlan> workspace_plans();
std::vector<std::string> workspace_names();
/// Throws InputError for an unknown name.
const WorkspacePlan& workspace_named(std::string_view name);

/// The scene beside the panels that belong to no workspace, and open over any.
const Pane& tools_pane();
/// Null if no group within the pane lists that panel.
const Pane* group_with(const Pane& pane, std::string_view panel);
/// For a step of a lesson that names a panel, or none, and no workspace.
std::string workspace_that_suits(std::string_view panel);

/// All that is remembered of a layout: the workspace, the controls' width, each split and each group's panel.
Settings default_layout();

}  // namespace cellglass
