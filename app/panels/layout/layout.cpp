// Where each panel goes. Nothing floats or overlaps; the gaps between panels are splitters.
#include <algorithm>

#include "app/panels/layout/bars.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

using Place = ViewState::Place;

float gap() { return std::round(em(0.25F)); }

/// Takes a strip, and the gap beside it, off the start of an axis or off its end.
Place cut(Place& whole, int axis, float length, bool from_end = false) {
  Place strip = whole;
  strip.size[axis] = length;
  whole.size[axis] -= length + gap();
  if (from_end) strip.corner[axis] += whole.size[axis] + gap();
  if (!from_end) whole.corner[axis] += length + gap();
  return strip;
}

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

void draw_within(const std::string& id, Place place, ImVec2 padding, bool scrolls, const std::function<void()>& draw) {
  if (place.size.x < 2 || place.size.y < 2) return;
  ImGui::SetCursorScreenPos(place.corner);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::BeginChild(id.c_str(), place.size, ImGuiChildFlags_AlwaysUseWindowPadding, scrolls ? 0 : no_scrolling);
  ImGui::PopStyleVar();
  draw();
  ImGui::EndChild();
}

void fill(Place place, glm::vec4 colour) {
  add_panel_background(place.corner, place.corner + place.size, colour, ImGui::GetStyle().ChildRounding);
}

/// Centres a line of buttons in a row.
ImVec2 row_padding() { return {std::round(em(0.2F)), std::floor((row_height() - ImGui::GetFrameHeight()) / 2)}; }

/// The scene's picture is all of its place but the title row, and other panels' places include that row.
void place_panel(Context& context, const Panel& panel, Place place, const Pane* group, bool has_title = true) {
  if (place.size.x < 2 || place.size.y < 2) return;
  ViewState& view = context.view;
  const std::string name = panel.name;
  const bool is_scene = name == "scene";
  const Place title{place.corner, {place.size.x, has_title ? row_height() : 0}};
  const Place body{place.corner + ImVec2(0, title.size.y), place.size - ImVec2(0, title.size.y)};
  if (has_title) {
    fill(is_scene ? Place{title.corner, title.size + ImVec2(0, em(0.5F))} : place, context.colours.panel);
    draw_within("title of " + name, title, row_padding(), false, [&] { draw_title_row(context, panel, group); });
  }
  const ImVec2 padding = ImGui::GetStyle().WindowPadding * ImVec2(1, 0.7F);
  draw_within(name, body, is_scene ? ImVec2() : ImVec2(padding.x, std::round(padding.y)), panel.scrolls && !is_scene,
              [&] { panel.draw(context); });
  view.places[name] = is_scene ? body : place;
  if (context.interactive && ImGui::IsMouseHoveringRect(place.corner, place.corner + place.size))
    view.hovered_panel = name;
  if (name == view.highlight && place.size.x < ImGui::GetIO().DisplaySize.x) {
    ImGui::GetWindowDrawList()->AddRect(place.corner - ImVec2(1, 1), place.corner + place.size + ImVec2(1, 1),
                                        packed(context.colours.accent), em(0.35F), 0, em(0.12F));
  }
}

void place_caption(Context& context, Place place, const std::string& fallback) {
  fill(place, context.colours.panel);
  draw_within("caption", place, ImGui::GetStyle().WindowPadding, true, [&] { draw_caption(context, fallback); });
  context.view.places["caption"] = place;
}

/// It lies in the gap after `before`. Dragging it by `span` pixels adds 1 to the setting, and a double click resets it.
void splitter(Context& context, const std::string& name, Place before, int axis, float span) {
  Place place = before;
  place.corner[axis] += before.size[axis];
  place.size[axis] = gap();
  if (place.size.x < 1 || place.size.y < 1) return;
  ImGui::SetCursorScreenPos(place.corner);
  ImGui::InvisibleButton(name.c_str(), place.size);
  remember_place(context, name);
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
  ImGui::SetMouseCursor(axis == 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  ImGui::GetWindowDrawList()->AddRectFilled(place.corner, place.corner + place.size,
                                            packed(context.colours.accent, 0.5F), gap() / 2);
  if (!ImGui::IsItemActive()) return tooltip("Drag to resize, or double-click to put it back.");
  Settings& layout = context.view.layout;
  const double share = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)
                           ? default_layout().get(name)
                           : layout.get(name) + ImGui::GetIO().MouseDelta[axis] / span;
  layout.set(name, nearest_allowed(layout.at(name), share));
}

bool is_folded(const Arrangement& view, const Pane& pane) {
  if (pane.parts.empty()) return panel_in(view, pane).empty();
  return is_folded(view, pane.parts[0]) && is_folded(view, pane.parts[1]);
}

/// `view` is as the frame began, since a click on a title changes the layout while it is being drawn.
void place_pane(Context& context, const Arrangement& view, const Pane& pane, Place place) {
  if (pane.parts.empty()) {
    if (const std::string name = panel_in(view, pane); !name.empty())
      place_panel(context, panel_named(name), place, &pane);
    return;
  }
  if (is_folded(view, pane.parts[0])) return place_pane(context, view, pane.parts[1], place);
  if (is_folded(view, pane.parts[1])) return place_pane(context, view, pane.parts[0], place);
  const int axis = pane.is_stacked ? 1 : 0;
  const float span = place.size[axis];
  const Place first = cut(place, axis, std::round(span * view.layout.get<float>(pane.name)));
  place_pane(context, view, pane.parts[0], first);
  place_pane(context, view, pane.parts[1], place);
  splitter(context, pane.name, first, axis, span);
}

void cut_caption(Context& context, Place& place, const std::string& fallback) {
  const float height =
      std::min(caption_height(context, place.size.x, fallback),
               std::round((context.viewer.lesson && context.viewer.lesson->question ? 0.7F : 0.55F) * place.size.y));
  if (height > 0) place_caption(context, cut(place, 1, height, true), fallback);
}

/// The controls take their room from the subject, so that the side column stays fit to read. A lesson's caption, or
/// one for an audience, takes its room from that column, so that the subject keeps half of the window.
void place_workspace(Context& context, const Arrangement& view, Place subject) {
  const Pane& root = pane_on_show(view);
  const bool has_audience = current_workspace(view).is_for_an_audience && !view.shows_tools;
  const std::string fallback = has_audience ? context.session.scene.description : "";
  const float width = subject.size.x;
  const bool has_side = view.maximised.empty() && !is_folded(view, root.parts[1]);
  Place side{};
  if (has_side) side = cut(subject, 0, std::round(width * (1 - view.layout.get<float>(root.name))) - gap(), true);
  if (view.show_controls && view.maximised.empty()) {
    const float wanted = width * view.layout.get<float>("controls_width");
    const Place controls = cut(subject, 0, std::round(std::min(std::max(wanted, em(13)), 0.6F * subject.size.x)));
    place_panel(context, panel_named("controls"), controls, nullptr);
    splitter(context, "controls_width", controls, 0, width);
  }
  if (has_side) splitter(context, root.name, subject, 0, width);
  cut_caption(context, has_side && (has_audience || context.viewer.lesson) ? side : subject, fallback);
  if (!view.maximised.empty())
    return place_panel(context, panel_named(view.maximised), subject, group_with(root, view.maximised));
  place_pane(context, view, root.parts[0], subject);
  if (has_side) place_pane(context, view, root.parts[1], side);
}

/// A banner of one line stands in the scene's title row, where it moves nothing.
void place_banner(Context& context, Place& area) {
  ViewState& view = context.view;
  const auto scene = view.places.find("scene");
  view.is_banner_in_title = scene != view.places.end() && banner_fits_line(context, scene->second.size.x - em(6.5F));
  const float height = view.is_banner_in_title ? 0 : banner_height(context, area.size.x);
  if (height == 0) return;
  draw_within("banner", cut(area, 1, height), {}, false, [&] { draw_banner(context); });
}

void forget_places(ViewState& view, const std::vector<std::string>& shown) {
  view.places.erase("caption");
  if (std::ranges::count(shown, "scene") == 0) view.places.erase("scene");
}

}  // namespace

float row_height() { return ImGui::GetFrameHeight() + 2 * std::round(em(0.125F)); }

void draw_layout(Context& context) {
  const Root root;
  ViewState& view = context.view;
  if (context.interactive) view.hovered_panel.clear();
  Place area{{gap(), gap()}, ImGui::GetIO().DisplaySize - ImVec2(gap(), gap()) * 2};
  const Place bar = cut(area, 1, bar_height(area.size.x));
  draw_within("status", bar, {0, row_padding().y}, false, [&] { draw_bar(context); });
  view.places["status"] = bar;

  const Arrangement arranged = view;  // NOLINT(cppcoreguidelines-slicing): only that part is wanted
  forget_places(view, panels_on_show(view));
  if (context.interactive) place_banner(context, area);
  if (context.interactive && arranged.shows_author && arranged.maximised != "author")
    place_panel(context, panel_named("author"), cut(area, 0, std::round(std::min(em(18), area.size.x / 2))), nullptr);
  place_workspace(context, arranged, area);
}

void draw_alone(Context& context, const Panel& panel) {
  const Root root;
  Place area{{0, 0}, ImGui::GetIO().DisplaySize};
  forget_places(context.view, {panel.name});
  if (const float height = std::min(caption_height(context, area.size.x, ""), std::round(area.size.y / 2.5F));
      height > 0) {
    area.size.y -= height;
    place_caption(context, {{0, area.size.y}, {area.size.x, height}}, "");
  }
  place_panel(context, panel, area, nullptr, panel.name != std::string_view("scene"));
}

}  // namespace cellglass
