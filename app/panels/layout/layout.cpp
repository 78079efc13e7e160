// Where each panel goes. Nothing floats or overlaps; the gaps between panels are splitters.
#include <algorithm>

#include "app/panels/layout/bars.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

float gap() { return std::round(em(0.3F)); }

/// One ImGui window that covers the screen, until the end of the scope. The screen is cleared to its colour.
class Root {
 public:
  Root() {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::Begin(
        "root", nullptr,
        ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | no_scrolling | ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar();
  }
  Root(const Root&) = delete;
  Root& operator=(const Root&) = delete;
  ~Root() { ImGui::End(); }
};

void place(Context& context, const char* name, ImVec2 corner, ImVec2 size, void (*draw)(Context&)) {
  if (size.x < 2 || size.y < 2) return;
  const std::string_view id = name;
  const bool is_scene = id == "scene";
  const bool scrolls = id == "controls" || id == context.view.tab;
  ImGui::SetCursorScreenPos(corner);
  if (!is_scene) add_panel_background(corner, corner + size, context.colours.panel, ImGui::GetStyle().ChildRounding);
  ImGui::BeginChild(name, size, is_scene ? 0 : ImGuiChildFlags_AlwaysUseWindowPadding, scrolls ? 0 : no_scrolling);
  draw(context);
  ImGui::EndChild();
  context.view.places[name] = {corner, size};
  if (id == context.view.highlight && size.x < ImGui::GetIO().DisplaySize.x) {
    ImGui::GetWindowDrawList()->AddRect(corner - ImVec2(1.5F, 1.5F), corner + size + ImVec2(1.5F, 1.5F),
                                        packed(context.colours.accent), em(0.35F), 0, em(0.16F));
  }
}

void place(Context& context, const char* name, ImVec2 corner, ImVec2 size) {
  place(context, name, corner, size, panel_named(name).draw);
}

/// Dragging it by `span` pixels, which may be negative, adds 1 to the preference.
void splitter(Context& context, const char* name, ImVec2 corner, ImVec2 size, float span) {
  if (size.x < 1 || size.y < 1) return;
  const bool upright = size.x < size.y;
  ImGui::SetCursorScreenPos(corner);
  ImGui::InvisibleButton(name, size);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetMouseCursor(upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  if (!ImGui::IsItemActive()) return;
  const float moved = ImGui::GetIO().MouseDelta[upright ? 0 : 1];
  if (moved != 0)
    context.send(command::SetPreference{name, context.viewer.preferences.settings.get(name) + moved / span});
}

/// Lays the tabs out in as many lines as they need, and returns their height.
float tab_strip(Context& context, ImVec2 corner, float width, bool draw) {
  const Type small(0.94F);
  ImVec2 at;
  for (const Panel& tab : tab_panels()) {
    const float own = ImGui::CalcTextSize(tab.title).x + 2 * ImGui::GetStyle().FramePadding.x;
    if (at.x + own > width) at = {0, at.y + ImGui::GetFrameHeight() + 2};
    if (draw) {
      ImGui::SetCursorScreenPos(corner + at);
      ImGui::PushID(tab.name);
      if (button(tab.title, tab.help, context.view.tab == tab.name))
        context.view.tab = context.view.tab == tab.name ? "" : tab.name;
      ImGui::PopID();
    }
    at.x += own + std::round(em(0.15F));
  }
  return at.y + ImGui::GetFrameHeight();
}

/// From the top: any notice, the scene, any caption, the tabs, and the open tab.
void draw_middle(Context& context, ImVec2 corner, ImVec2 size) {
  const ViewState& view = context.view;
  ImGui::SetCursorScreenPos(corner);
  const float banner = context.interactive ? draw_banner(context, size.x) : 0;
  const float top = corner.y + (banner > 0 ? banner + gap() : 0);
  const std::string open_tab = view.tab;
  const float strip = view.show_controls ? tab_strip(context, corner, size.x, false) + gap() : 0;
  const float caption = caption_height(context, size.x);
  const float shared = corner.y + size.y - top - strip - (caption > 0 ? caption + gap() : 0);
  // The form for opening a file needs room for its preview, and takes the scene's.
  const float share =
      open_tab == "files" && context.viewer.file_question ? 1 : context.viewer.preferences.settings.get<float>("tabs");
  const float tab = open_tab.empty() ? 0 : std::round(shared * share);

  const float scene = shared - (tab > 0 ? tab + gap() : 0);
  place(context, "scene", {corner.x, top}, {size.x, scene});
  if (caption > 0) place(context, "caption", {corner.x, top + scene + gap()}, {size.x, caption}, draw_caption);
  const float tabs_top = corner.y + size.y - tab;
  if (tab > 0) {
    splitter(context, "tabs", {corner.x, top + scene}, {size.x, gap()}, -shared);
    place(context, open_tab.c_str(), {corner.x, tabs_top}, {size.x, tab});
  }
  if (strip > 0) tab_strip(context, {corner.x, tabs_top - strip + (tab > 0 ? 0 : gap())}, size.x, true);
}

}  // namespace

void draw_layout(Context& context) {
  const Root root;
  const Settings& shares = context.viewer.preferences.settings;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float g = gap();
  const float status = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
  const float left = context.view.show_controls ? std::round(screen.x * shares.get<float>("left")) : -g;
  const float right = std::round(screen.x * shares.get<float>("right"));
  const float bottom = std::round(screen.y * shares.get<float>("bottom"));
  const float upper = screen.y - status - bottom - 4 * g;
  const float bins = std::round(upper * shares.get<float>("bins"));
  const float right_x = screen.x - right - g;

  place(context, "controls", {g, g}, {left, upper});
  draw_middle(context, {left + 2 * g, g}, {right_x - left - 3 * g, upper});
  place(context, "bins", {right_x, g}, {right, bins});
  place(context, "counts", {right_x, bins + 2 * g}, {right, upper - bins - g});
  place(context, "timings", {g, upper + 2 * g}, {screen.x - 2 * g, bottom});
  place(context, "status", {g, screen.y - status - g}, {screen.x - 2 * g, status}, draw_status_bar);

  if (left > 0) splitter(context, "left", {left + g, g}, {g, upper}, screen.x);
  splitter(context, "right", {right_x - g, g}, {g, upper}, -screen.x);
  splitter(context, "bins", {right_x, bins + g}, {right, g}, upper);
  splitter(context, "bottom", {g, upper + g}, {screen.x - 2 * g, g}, -screen.y);
}

void draw_alone(Context& context, const Panel& panel) {
  const Root root;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float caption = caption_height(context, screen.x);
  place(context, panel.name, {0, 0}, {screen.x, screen.y - caption});
  if (caption > 0) place(context, "caption", {0, screen.y - caption}, {screen.x, caption}, draw_caption);
}

}  // namespace cellglass
