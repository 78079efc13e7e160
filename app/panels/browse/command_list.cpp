// The searchable list of every command, with its key.
#include "app/panels/browse/actions.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

void run_from_list(Context& context, const Action& action) {
  if (!action.run) return;
  hide_panel(context.view, "keys");
  action.run(context);
}

/// Up to the right edge, on a cap as on a keyboard.
void draw_key_cap(const Context& context, const char* name, ImVec2 row_corner, float right) {
  const float row = ImGui::GetFrameHeight();
  const Type small(small_type, true);
  const ImVec2 words = ImGui::CalcTextSize(name);
  const ImVec2 size(std::max(words.x + em(0.6F), row - 2), row - 2);
  const ImVec2 corner(right - size.x, row_corner.y + 1);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, corner + size, packed(context.colours.field), em(0.2F));
  list.AddRect(corner, corner + size, packed(context.colours.muted, 0.45F), em(0.2F));
  list.AddText(corner + (size - words) / 2, packed(context.colours.ink), name);
}

/// Its key, its title, a switch's state, and its help if there is room. True if it was clicked.
bool draw_action(Context& context, const Action& action, bool is_chosen) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(std::max(room().x, 1.0F), ImGui::GetFrameHeight());
  const bool clicked = ImGui::InvisibleButton(action.title.c_str(), size);
  remember_place(context, action.title);
  const bool is_hovered = ImGui::IsItemHovered() && action.run;
  tooltip(action.help);
  if (!ImGui::IsItemVisible()) return clicked;

  const Palette& colours = context.colours;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (is_chosen || is_hovered)
    list.AddRectFilled(corner, corner + size, packed(is_chosen ? colours.accent : colours.muted, 0.22F), em(0.2F));
  if (*action.key.name != 0) draw_key_cap(context, action.key.name, corner, corner.x + em(5.4F));
  const ImVec2 title = corner + ImVec2(em(6), ImGui::GetStyle().FramePadding.y);
  list.AddText(title, packed(colours.ink), action.title.c_str());
  float used = ImGui::CalcTextSize(action.title.c_str()).x + em(0.5F);
  if (action.is_on) {
    const bool is_on = action.is_on(context);
    list.AddText(title + ImVec2(used, 0), packed(is_on ? colours.accent : colours.muted), is_on ? "on" : "off");
    used += em(1.6F);
  }
  const Type small(small_type);
  const ImVec2 help = title + ImVec2(std::max(used, em(14.5F)), em(0.1F));
  if (size.x > em(50) && help.x + ImGui::CalcTextSize(action.help.c_str()).x < corner.x + size.x)
    list.AddText(help, packed(colours.muted), action.help.c_str());
  return clicked;
}

/// What the keyboard did in the search field.
struct Typing {
  bool has_focus = false, entered = false, changed = false;
};

Typing draw_search_field(Context& context) {
  BrowseState& state = context.view.browse;
  if (context.interactive && (std::exchange(state.starts_search, false) || ImGui::IsWindowAppearing())) {
    state.search.clear();
    state.chosen = 0;
    ImGui::SetKeyboardFocusHere();
  }
  const std::string before = state.search;
  ImGui::SetNextItemWidth(room().x);
  const bool entered = text_field("##search", state.search, "Search the commands",
                                  "Type to search. The arrow keys choose, Enter runs, and Esc closes.");
  const bool has_focus = ImGui::IsItemActive() || ImGui::IsItemDeactivated();
  const bool closes = ImGui::IsKeyPressed(ImGuiKey_Escape) || state.search == "?" ||
                      ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_K);
  if (has_focus && closes) hide_panel(context.view, "keys");
  return {has_focus, entered, state.search != before};
}

void draw_commands(Context& context) {
  BrowseState& state = context.view.browse;
  const Typing typing = draw_search_field(context);
  const std::vector<const Action*> found = actions_matching(state.search);
  if (found.empty()) {
    state.starts_search = typing.entered;  // or the next letters would be taken as keys
    return note("No command has those words.");
  }
  const std::size_t before = state.chosen;
  if (typing.changed) state.chosen = 0;
  if (typing.has_focus && ImGui::IsKeyPressed(ImGuiKey_DownArrow)) ++state.chosen;
  if (typing.has_focus && ImGui::IsKeyPressed(ImGuiKey_UpArrow)) state.chosen += found.size() - 1;
  state.chosen %= found.size();
  if (typing.entered) {
    state.starts_search = !found[state.chosen]->run;
    run_from_list(context, *found[state.chosen]);
  }

  const Region list("actions", room());
  std::string_view group;
  for (const Action* action : found) {
    if (state.search.empty() && std::exchange(group, action->group) != action->group) {
      ImGui::Spacing();
      ImGui::SetCursorPosX(em(6));
      heading(group);
    }
    const bool is_chosen = action == found[state.chosen];
    if (draw_action(context, *action, is_chosen)) run_from_list(context, *action);
    if (is_chosen && (typing.changed || state.chosen != before)) ImGui::SetScrollHereY();
  }
}

}  // namespace

Panel keys_panel() {
  return {.name = "keys",
          .title = "Commands",
          .help = "Search every command, and see its key (Ctrl+K or ?).",
          .draw = draw_commands};
}

}  // namespace cellglass
