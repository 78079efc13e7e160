#include "app/panels/layout/workspaces.hpp"

#include <algorithm>

#include "app/lab/pictures.hpp"
#include "app/panels/panels.hpp"

namespace cellglass {
namespace {

bool is_tool(std::string_view name) { return name != "scene" && group_with(tools_pane(), name) != nullptr; }

std::string chosen_in(const Arrangement& view, const Pane& group) {
  return group.panels.size() > 1 ? view.layout.at(group.name).text() : group.panels.front();
}

void list_groups(const Pane& pane, std::vector<const Pane*>& groups) {
  if (pane.parts.empty()) groups.push_back(&pane);
  for (const Pane& part : pane.parts) list_groups(part, groups);
}

/// A lesson's caption takes the place of the last group in the side column that the step can do without.
bool gives_way_to_caption(const Arrangement& view, const Pane& group) {
  if (!view.before_lesson) return false;
  std::vector<const Pane*> groups;
  list_groups(pane_on_show(view).parts.back(), groups);
  if (groups.size() < 2) return false;
  std::erase_if(groups, [&](const Pane* other) {
    const std::string panel = chosen_in(view, *other);
    return panel == "scene" || panel == view.last_shown;
  });
  return !groups.empty() && groups.back() == &group;
}

/// The occupancy and the roofline are not drawn from a trace, and have no source to go with them.
bool has_nothing_to_show(const Arrangement& view, const std::string& panel) {
  return panel == "source" && picture_named(view.layout.at("warps_panel").text()) == Picture::none;
}

}  // namespace

const WorkspacePlan& current_workspace(const Arrangement& view) {
  return workspace_plans()[view.layout.get<std::size_t>("workspace")];
}

const Pane& pane_on_show(const Arrangement& view) {
  return view.shows_tools ? tools_pane() : current_workspace(view).root;
}

std::string panel_in(const Arrangement& view, const Pane& group) {
  const std::string panel = chosen_in(view, group);
  const bool is_folded = panel == no_panel || has_nothing_to_show(view, panel) || gives_way_to_caption(view, group);
  return is_folded || !is_registered(panel) ? "" : panel;
}

std::vector<std::string> panels_on_show(const Arrangement& view) {
  if (!view.maximised.empty()) return {view.maximised};
  std::vector<const Pane*> groups;
  list_groups(pane_on_show(view), groups);
  std::vector<std::string> names;
  for (const Pane* group : groups) {
    if (std::string name = panel_in(view, *group); !name.empty()) names.push_back(std::move(name));
  }
  if (view.show_controls) names.emplace_back("controls");
  return names;
}

bool is_on_show(const Arrangement& view, std::string_view name) {
  return name == "author" ? view.shows_author : std::ranges::count(panels_on_show(view), name) > 0;
}

bool return_to_workspace(Arrangement& view) {
  const bool was_away = view.shows_tools || !view.maximised.empty();
  view.shows_tools = false;
  view.maximised.clear();
  return was_away;
}

void switch_workspace(Arrangement& view, std::string_view name) {
  view.layout.set("workspace", std::string_view(workspace_named(name).name));
  return_to_workspace(view);
}

void show_panel(Arrangement& view, std::string_view name) {
  const std::string panel = panel_named(name).name;
  if (is_on_show(view, panel)) return;
  if (panel == "author") {
    view.shows_author = true;
    view.shows_tools = false;
    return;
  }
  if (has_nothing_to_show(view, panel)) view.layout.set("warps_panel", "lanes");
  if (panel == "controls") {
    view.maximised.clear();
    view.show_controls = true;
    return;
  }
  return_to_workspace(view);
  view.shows_tools = is_tool(panel);
  view.last_shown = panel;
  for (const WorkspacePlan& plan : workspace_plans()) {
    if (group_with(pane_on_show(view), panel) == nullptr) switch_workspace(view, plan.name);
  }
  const Pane* group = group_with(pane_on_show(view), panel);
  if (group != nullptr && group->panels.size() > 1) view.layout.set(group->name, std::string_view(panel));
  if (group == nullptr || panel == "gallery") view.maximised = panel;
}

void hide_panel(Arrangement& view, std::string_view name) {
  if (!is_on_show(view, name)) return;
  if (name == "author") view.shows_author = false;
  if (name == "author" && view.maximised != name) return;
  if (name == "controls") view.show_controls = false;
  if (is_tool(name)) view.shows_tools = false;
  view.maximised.clear();
}

void toggle_panel(Arrangement& view, std::string_view name) {
  is_on_show(view, name) ? hide_panel(view, name) : show_panel(view, name);
}

void toggle_maximised(Arrangement& view, std::string_view name) {
  if (!view.maximised.empty() && (name.empty() || name == view.maximised)) return view.maximised.clear();
  const std::string panel = !name.empty()                          ? std::string(name)
                            : is_on_show(view, view.hovered_panel) ? view.hovered_panel
                                                                   : panels_on_show(view).front();
  show_panel(view, panel);
  view.maximised = panel;
}

void show_lesson_step(Arrangement& view, const StepLayout& step) {
  const auto& [workspace, panel, beside, maximised] = step;
  if (!view.before_lesson) {
    view.before_lesson = {view.layout, view.show_controls};
    view.show_controls = false;
  }
  switch_workspace(view, workspace.empty() ? workspace_that_suits(panel) : workspace);
  if (const Pane* group = group_with(pane_on_show(view), no_panel))
    view.layout.set(group->name, std::string_view(no_panel));
  for (const std::string& other : beside) show_panel(view, other);
  view.last_shown = panel;
  if (!panel.empty()) show_panel(view, panel);
  if (maximised) view.maximised = panel;
}

StepLayout layout_on_show(const Arrangement& view) {
  const bool is_maximised = !view.maximised.empty() && view.maximised != "author";
  StepLayout layout{current_workspace(view).name, is_maximised ? view.maximised : "", {}, is_maximised};
  if (is_maximised) return layout;
  layout.beside = panels_on_show(view);
  std::erase_if(layout.beside, [](const std::string& name) { return name == "scene" || name == "author"; });
  auto chosen = std::ranges::find(layout.beside, view.last_shown);
  if (chosen == layout.beside.end()) chosen = layout.beside.begin();
  if (chosen == layout.beside.end() || *chosen == "controls") return layout;
  layout.panel = *chosen;
  layout.beside.erase(chosen);
  return layout;
}

void leave_lesson_layout(Arrangement& view) {
  if (!view.before_lesson) return;
  for (const Parameter& setting : view.before_lesson->layout.all()) {
    if (setting.kind == Parameter::Kind::choice) view.layout.set(setting.name, setting.value);
  }
  view.show_controls = view.before_lesson->show_controls;
  view.before_lesson.reset();
  return_to_workspace(view);
}

}  // namespace cellglass
