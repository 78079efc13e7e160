#include "app/panels/browse/actions.hpp"

#include <algorithm>
#include <ranges>

#include "app/panels/layout/workspaces.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "app/viewer/catalogue.hpp"
#include "engine/io/display.hpp"

namespace cellglass {
namespace {

using Actions = std::vector<Action>;

std::function<void(Context&)> sending(Command command) {
  return [command = std::move(command)](Context& context) { context.send(command); };
}

Actions transport_actions() {
  const auto step_one_kernel = [](Context& c) {
    c.send(command::StepKernel());
    show_panel(c.view, "step");
  };
  return {
      {"Play or pause", {ImGuiKey_Space, "Space"}, [](Context& c) { c.send(command::Play{!c.session.playing}); }},
      {"Take one step", {ImGuiKey_Period, "full stop", true}, sending(command::Step())},
      {"Run one kernel", {ImGuiKey_K, "K", true}, step_one_kernel, "It shows the Step panel."},
      {"Reset", {ImGuiKey_R, "R"}, sending(command::Reset()), "Begin again with these parameters."},
      {"Undo", {ImGuiMod_Ctrl | ImGuiKey_Z, "Ctrl+Z"}, sending(command::Undo()), "The last change of a parameter."},
      {"Redo", {ImGuiMod_Ctrl | ImGuiKey_Y, "Ctrl+Y"}, sending(command::Redo()), "The last change that was undone."}};
}

Actions capture_actions() {
  const auto save_png = [](Context& c) { request_capture(c, command::Capture::Action::still); };
  return {{"Save a PNG", {ImGuiKey_P, "P"}, save_png, "A screenshot, as the Capture panel says."},
          {"Start or stop a clip", {ImGuiKey_V, "V"}, toggle_recording, "Record a video, as the Capture panel says."}};
}

Actions teaching_actions() {
  const auto advances = [](const Context& c) { return c.viewer.lesson && c.viewer.lesson->automatic; };
  return {{"Next step of the lesson", {ImGuiKey_PageDown, "Page Down"}, sending(command::TurnLessonPage{1})},
          {"Previous step of the lesson", {ImGuiKey_PageUp, "Page Up"}, sending(command::TurnLessonPage{-1})},
          {"Advance by itself",
           {},
           [=](Context& c) { c.send(command::AdvanceLessonByItself{!advances(c)}); },
           "Go on when a step has been held for its time.",
           advances},
          {"Leave the lesson", {}, sending(command::LeaveLesson()), "Its scene stays."}};
}

void toggle_full_screen(Context& context) {
  ViewState& view = context.view;
  view.presenting = !view.presenting;
  if (view.presenting) view.browse.had_controls = view.show_controls;
  view.show_controls = !view.presenting && view.browse.had_controls;
}

void escape(Context& context) {
  const bool has_selection = context.viewer.display.get("selected") >= 0 && !is_on_show(context.view, "gallery");
  if (has_selection || !return_to_workspace(context.view)) context.send(command::Set{"selected", -1});
}

Actions window_actions() {
  Actions actions;
  constexpr std::array digits{"1", "2", "3", "4", "5", "6", "7", "8", "9"};
  for (const WorkspacePlan& plan : workspace_plans()) {
    const Shortcut key{ImGuiKey_1 + static_cast<int>(actions.size()), digits.at(actions.size())};
    actions.push_back({std::string(plan.title) + " workspace", key,
                       [&plan](Context& c) { switch_workspace(c.view, plan.name); }, plan.help});
  }
  const auto is_light = [](const Context& c) { return c.viewer.preferences.settings.get<bool>("theme"); };
  const auto search = [](Context& c) {
    toggle_panel(c.view, "keys");
    c.view.browse.starts_search = true;
  };
  actions.insert(
      actions.end(),
      {{"Maximise or restore",
        {ImGuiKey_M, "M"},
        [](Context& c) { toggle_maximised(c.view); },
        "The panel under the mouse, or else the largest."},
       {"Full screen", {ImGuiKey_F11, "F11"}, toggle_full_screen, "For presenting, with the controls put away."},
       {"Show or hide the controls", {ImGuiKey_C, "C"}, [](Context& c) { toggle_panel(c.view, "controls"); }},
       {"Show or hide the gallery", {ImGuiKey_G, "G"}, [](Context& c) { toggle_panel(c.view, "gallery"); }},
       {"Search the commands", {ImGuiMod_Ctrl | ImGuiKey_K, "Ctrl+K or ?", false, '?'}, search},
       {"Light theme",
        {},
        [=](Context& c) { c.send(command::SetPreference{"theme", is_light(c) ? 0.0 : 1.0}); },
        "Light suits a bright room, and dark a dim one.",
        is_light}});
  return actions;
}

Action switch_for(const Parameter& flag) {
  constexpr std::pair<std::string_view, Shortcut> keys[] = {{"orthographic", {ImGuiKey_O, "O"}},
                                                            {"isolate", {ImGuiKey_I, "I"}}};
  const auto* const keyed = std::ranges::find(keys, flag.name, &std::pair<std::string_view, Shortcut>::first);
  const auto is_on = [name = flag.name](const Context& c) { return c.viewer.display.get<bool>(name); };
  std::string title = "Toggle " + flag.name;
  std::ranges::replace(title, '_', ' ');
  return {title, keyed == std::end(keys) ? Shortcut() : keyed->second,
          [is_on, name = flag.name](Context& c) { c.send(command::Set{name, is_on(c) ? 0.0 : 1.0}); }, flag.help,
          is_on};
}

Actions picture_actions() {
  const auto frame_everything = [](Context& c) {
    c.send(command::Set{"zoom", 1});
    for (const char* pan : {"pan_x", "pan_y", "pan_z"}) c.send(command::Set{pan, 0});
  };
  const auto turns = [](const Context& c) { return c.viewer.turntable; };
  Actions actions{
      {"Frame everything", {ImGuiKey_F, "F"}, frame_everything, "Reset the camera's zoom and pan."},
      {"Select nothing", {ImGuiKey_Escape, "Esc"}, escape, "With nothing selected, it returns to the workspace."},
      {"Toggle the turntable",
       {},
       [=](Context& c) { c.send(command::Turntable{!turns(c)}); },
       "The camera turns once in twelve seconds.",
       turns}};
  const Settings display = default_display();
  for (const Parameter& parameter : display.all()) {
    if (parameter.kind == Parameter::Kind::flag) actions.push_back(switch_for(parameter));
  }
  return actions;
}

Actions mouse_actions() {
  const auto gesture = [](const char* name, const char* title, const char* help = "") {
    return Action{.title = title, .key = {.name = name}, .help = help};
  };
  return {gesture("hover", "Light up in every view", "A particle, a cell, a bar or an element of an array."),
          gesture("click", "Select a particle", "On a cell or a bar, it keeps that lit."),
          gesture("Ctrl-click", "Choose a cell in the scene", "On a slider, it lets you type a value."),
          gesture("drag", "Orbit, or use the tool", "The right button always orbits."),
          gesture("Shift-drag", "Pan"),
          gesture("wheel", "Zoom")};
}

Actions panel_actions() {
  Actions actions;
  for (const Panel& panel : all_panels()) {
    const std::string name = panel.name;
    if (name == "keys" || name == "gallery" || name == "controls") continue;  // they have keys of their own
    actions.push_back(
        {std::string("Show ") + panel.title, {}, [name](Context& c) { show_panel(c.view, name); }, panel.help});
  }
  return actions;
}

Actions opening_actions(const std::vector<CatalogueEntry>& entries) {
  Actions actions;
  for (const CatalogueEntry& entry : entries)
    actions.push_back({"Open " + entry.title, {}, sending(command::OpenPath{entry.name}), entry.description});
  return actions;
}

Actions grouped(Actions all, std::initializer_list<std::pair<const char*, Actions>> groups) {
  for (const auto& [group, actions] : groups) {
    for (const Action& action : actions) all.emplace_back(action).group = group;
  }
  return all;
}

bool has_every_word(std::string_view words, std::string_view search) {
  const std::string lower = lower_case(words);
  return std::ranges::all_of(std::views::split(search, ' '), [&](auto word) {
    return lower.find(std::string_view(word.begin(), word.end())) != std::string::npos;
  });
}

}  // namespace

std::span<const Action> standing_actions() {
  static const Actions actions = grouped({}, {{"Simulation", transport_actions()},
                                              {"Window", window_actions()},
                                              {"Picture", picture_actions()},
                                              {"Capture", capture_actions()},
                                              {"In a lesson", teaching_actions()},
                                              {"Mouse", mouse_actions()},
                                              {"Panels", panel_actions()}});
  return actions;
}

std::span<const Action> all_actions() {
  static const Actions actions = [] {
    return grouped(
        {standing_actions().begin(), standing_actions().end()},
        {{"Scenes", opening_actions(catalogue().scenes)}, {"Lessons", opening_actions(catalogue().lessons)}});
  }();
  return actions;
}

std::vector<const Action*> actions_matching(std::string_view search) {
  const std::string words = lower_case(trimmed(search));
  std::vector<const Action*> found;
  for (const Action& action : all_actions()) {
    if (has_every_word(std::format("{} {} {} {}", action.title, action.group, action.key.name, action.help), words))
      found.push_back(&action);
  }
  if (words.empty()) return found;
  std::ranges::stable_sort(found, {}, [&](const Action* action) {
    return std::tuple(!has_every_word(action->title, words), !action->run,
                      (' ' + lower_case(action->title)).find(' ' + words) == std::string::npos);
  });
  return found;
}

std::string actions_reference() {
  std::string page =
      "# Keys and commands\n\nIn the viewer, Ctrl+K or `?` lists these, with a command to show each panel and to open "
      "each scene and lesson.\nType to search, choose with the arrow keys, and press Enter. This page is the output of "
      "`cellglass list --keys`.\n";
  std::string_view group;
  for (const Action& action : standing_actions()) {
    if (action.group == std::string_view("Panels")) continue;
    if (std::exchange(group, action.group) != action.group)
      page += std::format("\n## {}\n\n| Command | Key | Notes |\n|---|---|---|\n", group);
    page += std::format("| {} | {} | {} |\n", action.title, action.key.name, action.help);
  }
  return page;
}

}  // namespace cellglass
