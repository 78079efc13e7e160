// The row above every panel: the titles of its group, its own remarks, and the buttons that maximise and close it.
#include "app/panels/layout/bars.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

float title_width(const Panel& panel) {
  const Type bold(1, true);
  return ImGui::CalcTextSize(panel.title).x + 2 * ImGui::GetStyle().FramePadding.x;
}

/// A title that can be clicked. The one on show is bold, and underlined if it has others beside it.
bool draw_tab(Context& context, const Panel& panel, bool is_chosen, bool is_among_others, float more_width = 0) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(title_width(panel) + more_width, ImGui::GetFrameHeight());
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const bool pressed = ImGui::InvisibleButton(panel.name, size);
  const bool is_hovered = ImGui::IsItemHovered();
  remember_place(context, std::string("title ") + panel.name);
  tooltip(std::string(panel.help) +
          (is_chosen && more_width == 0 ? " Double-click to maximise it, or right-click to save it." : ""));
  const Type type(1, is_chosen);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddText(corner + padding, packed(is_chosen || is_hovered ? context.colours.ink : context.colours.muted),
               panel.title);
  if (is_chosen && is_among_others) {
    list.AddRectFilled(corner + ImVec2(padding.x, size.y), corner + size + ImVec2(-padding.x, std::round(em(0.125F))),
                       packed(context.colours.accent));
  }
  return pressed;
}

/// A maximised group stays maximised.
void choose_panel(ViewState& view, const Pane& group, const std::string& name) {
  view.layout.set(group.name, std::string_view(name));
  view.last_shown = name;
  if (!view.maximised.empty()) view.maximised = name == no_panel ? "" : name;
}

void draw_title_menu(Context& context, const Panel& panel, const Pane& group) {
  if (draw_tab(context, panel, true, false, em(0.8F))) ImGui::OpenPopup("group");
  const ImVec2 tip = ImGui::GetItemRectMax() - ImVec2(em(0.55F), ImGui::GetFrameHeight() / 2 - em(0.2F));
  ImGui::GetWindowDrawList()->AddTriangleFilled(tip, tip - ImVec2(em(0.25F), em(0.3F)),
                                                tip + ImVec2(em(0.25F), -em(0.3F)), packed(context.colours.muted));
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y});
  if (!ImGui::BeginPopup("group")) return;
  for (const std::string& name : group.panels) {
    const bool is_panel = is_registered(name);
    if (!is_panel && name != no_panel) continue;
    if (ImGui::Selectable(is_panel ? panel_named(name).title : "No panel", name == panel.name))
      choose_panel(context.view, group, name);
    remember_place(context, "choose " + name);
    tooltip(is_panel ? panel_named(name).help : "Give the picture the whole window. The Panels menu brings one back.");
  }
  ImGui::EndPopup();
}

/// As tabs if they are few and they fit, and otherwise as a menu. True if the mouse is over the title on show.
bool draw_titles(Context& context, const Panel& panel, const Pane* group, float width) {
  constexpr std::size_t most_tabs = 5;
  std::vector<const Panel*> tabs;
  for (const std::string& name : group != nullptr ? group->panels : std::vector<std::string>{panel.name}) {
    if (is_registered(name)) tabs.push_back(&panel_named(name));
  }
  for (const Panel* tab : tabs) width -= title_width(*tab);
  if (tabs.size() > most_tabs || (tabs.size() > 1 && width < 0)) {
    draw_title_menu(context, panel, *group);
    return false;
  }
  bool is_over_own = false;
  for (const Panel* tab : tabs) {
    if (tab != tabs.front()) ImGui::SameLine(0, 0);
    if (draw_tab(context, *tab, tab == &panel, tabs.size() > 1) && tab != &panel)
      choose_panel(context.view, *group, tab->name);
    is_over_own |= tab == &panel && ImGui::IsItemHovered();
  }
  return is_over_own;
}

enum class Icon : std::uint8_t { maximise, restore, close };

bool icon_button(Context& context, const std::string& name, Icon icon, const char* help) {
  const float side = ImGui::GetFrameHeight();
  ImGui::PushStyleColor(ImGuiCol_Button, ImVec4());
  const bool pressed = ImGui::Button(("###" + name).c_str(), {side, side});
  ImGui::PopStyleColor();
  remember_place(context, name);
  const ImU32 ink = packed(ImGui::IsItemHovered() ? context.colours.ink : context.colours.muted);
  const ImVec2 middle = ImGui::GetItemRectMin() + ImVec2(std::round(side / 2), std::round(side / 2));
  tooltip(help);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float thickness = std::max(std::round(em(0.07F)), 1.0F);
  const float far = std::round(em(icon == Icon::close ? 0.25F : 0.3F));
  const float near = std::round(em(0.1F));
  for (const ImVec2 way : {ImVec2(1, 1), ImVec2(1, -1), ImVec2(-1, 1), ImVec2(-1, -1)}) {
    // Four corners, which point outwards to maximise and inwards to restore.
    const ImVec2 bend = middle + way * (icon == Icon::restore ? near : far);
    if (icon == Icon::close) {
      list.AddLine(middle, bend, ink, thickness);
      continue;
    }
    list.AddLine(bend, middle + way * ImVec2(far, near), ink, thickness);
    list.AddLine(bend, middle + way * ImVec2(near, far), ink, thickness);
  }
  return pressed;
}

void draw_save_menu(Context& context, const Panel& panel) {
  if (!ImGui::BeginPopup("save")) return;
  const std::vector<std::string> names = panel_names();
  for (int format = 0; format < std::ssize(CaptureForm::still_formats); ++format) {
    const std::string label = std::format("Save as {}", CaptureForm::still_formats[format]);
    if (label.ends_with("CSV") && panel.csv == nullptr) continue;
    if (ImGui::Selectable(label.c_str())) {
      const auto content = static_cast<int>(std::ranges::find(names, panel.name) - names.begin()) + 1;
      context.send(
          command::Capture{.form = {.still_format = format, .content = content, .size = context.view.capture.size}});
    }
    remember_place(context, label);
    tooltip("In the working folder, at the size that the Capture panel gives.");
  }
  ImGui::EndPopup();
}

void draw_remarks(Context& context, const Panel& panel) {
  ImGui::AlignTextToFramePadding();
  if (panel.name != std::string_view("scene")) return panel.draw_title != nullptr ? panel.draw_title(context) : void();
  if (context.interactive && context.view.is_banner_in_title) return draw_banner(context);
  const std::string& title = context.session.scene.title;
  muted(shortened(title, room().x));
  tooltip(context.session.scene.description);
}

}  // namespace

std::string shortened(const std::string& words, float width) {
  const auto fits = [&](const std::string& line) { return ImGui::CalcTextSize(shaped(line).c_str()).x <= width; };
  constexpr std::size_t longest = 600;
  if (words.size() <= longest && words.find('\n') == std::string::npos && fits(words)) return words;
  std::size_t end = std::min({words.size(), words.find('\n'), longest});
  const auto is_within_a_character = [&] { return end < words.size() && (words[end] & 0xC0) == 0x80; };
  while (end > 0 && (is_within_a_character() || !fits(words.substr(0, end) + "…"))) --end;
  return end == 0 ? "" : words.substr(0, end) + "…";
}

void draw_title_row(Context& context, const Panel& panel, const Pane* group) {
  ViewState& view = context.view;
  const std::string name = panel.name;
  const bool closes =
      name == "controls" || name == "author" || (name != "scene" && group_with(tools_pane(), name) != nullptr);
  const float buttons = !context.interactive ? 0 : ImGui::GetFrameHeight() * (closes ? 2.0F : 1.0F);
  const float right = ImGui::GetCursorPosX() + room().x - buttons;
  const bool is_over_title = draw_titles(context, panel, group, room().x - buttons);
  ImGui::SameLine();
  if (const float spare = right - ImGui::GetCursorPosX() - em(0.2F); spare > em(2)) {
    const Region remarks("remarks", {spare, ImGui::GetFrameHeight()}, no_scrolling);
    draw_remarks(context, panel);
  }
  if (!context.interactive) return;
  const bool is_over_row = ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows) && !ImGui::IsAnyItemHovered();
  if (ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows) && ImGui::IsMouseReleased(ImGuiMouseButton_Right))
    ImGui::OpenPopup("save");
  draw_save_menu(context, panel);
  ImGui::SameLine(right);
  const bool is_maximised = view.maximised == name;
  if (icon_button(context, "maximise " + name, is_maximised ? Icon::restore : Icon::maximise,
                  is_maximised ? "Restore the other panels (M)." : "Fill the window with this panel (M).") ||
      ((is_over_title || is_over_row) && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)))
    toggle_maximised(view, name);
  if (!closes) return;
  ImGui::SameLine(0, 0);
  if (icon_button(context, "close " + name, Icon::close, "Close this panel.")) hide_panel(view, name);
}

}  // namespace cellglass
