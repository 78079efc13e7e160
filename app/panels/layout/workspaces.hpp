// Moving between workspaces and panels. None of it draws, so keys, lessons and the command line can all use it.
#pragma once

#include "app/panels/view_state.hpp"
#include "app/text/lesson_text.hpp"

namespace cellglass {

const WorkspacePlan& current_workspace(const Arrangement& view);
/// Also closes any tool, and restores a maximised panel. Throws InputError for an unknown name.
void switch_workspace(Arrangement& view, std::string_view name);

/// Brings any panel into view: in this workspace if it has it, as a tool, or else in the first workspace that has it.
/// Throws InputError for an unknown name.
void show_panel(Arrangement& view, std::string_view name);
/// Closes a tool or the controls, or restores a maximised panel. Any other panel stays.
void hide_panel(Arrangement& view, std::string_view name);
void toggle_panel(Arrangement& view, std::string_view name);
bool is_on_show(const Arrangement& view, std::string_view name);
std::vector<std::string> panels_on_show(const Arrangement& view);

/// With no name, it restores the maximised panel, or else maximises the one under the mouse, or else the first.
void toggle_maximised(Arrangement& view, std::string_view name = {});
/// Closes a tool or restores a maximised panel. False if there was neither.
bool return_to_workspace(Arrangement& view);

/// The workspace's tree, or the tools'.
const Pane& pane_on_show(const Arrangement& view);
/// The panel that a group shows, which is empty while the group is folded away.
std::string panel_in(const Arrangement& view, const Pane& group);
void show_lesson_step(Arrangement& view, const StepLayout& step);
/// What a step needs, to show the same panels again.
StepLayout layout_on_show(const Arrangement& view);
/// Goes back to the workspace and the panels from before the lesson, but keeps the splitters where they now are.
void leave_lesson_layout(Arrangement& view);

}  // namespace cellglass
