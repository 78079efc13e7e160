// Divergence: which lanes of a warp took part in each of its instructions.
#include <bit>

#include "app/panels/links/pointing.hpp"
#include "app/panels/warps/trace_view.hpp"

namespace cellglass {
namespace {

/// Instructions in a row with one line and one set of lanes are drawn together.
void draw_lane_runs(const TraceView& view, std::span<const std::size_t> shown, chart::Area area, float pitch,
                    float label_y) {
  const std::vector<lab::TraceEvent>& trace = view.study.report.trace;
  const float row = area.height() / 32;
  for (std::size_t first = 0, end = 0; first < shown.size(); first = end) {
    const lab::TraceEvent& event = trace[shown[first]];
    while (end < shown.size() && trace[shown[end]].line == event.line && trace[shown[end]].lanes == event.lanes) ++end;
    const float left = area.low.x + pitch * static_cast<float>(first);
    const float right = area.low.x + pitch * static_cast<float>(end);
    const Palette& colours = view.context.colours;
    const float strength = event.line == view.event.line ? 1 : event.line % 2 == 0 ? 0.62F : 0.5F;
    const glm::vec4 colour = glm::mix(colours.field, event.lanes == ~0U ? colours.accent : colours.reject, strength);
    for (int lane = 0; lane < 32; ++lane) {
      const float top = area.low.y + row * static_cast<float>(lane);
      if ((event.lanes >> lane & 1) != 0) chart::fill({{left, top}, {right, top + row - (row > 4 ? 1 : 0)}}, colour);
    }
    const std::string number = std::to_string(event.line);
    if (chart::width_of(number) + 2 <= right - left)
      chart::label({(left + right) / 2, label_y}, {0.5F, 0}, number, colours.muted);
  }
}

void draw_lanes(const TraceView& view) {
  const std::vector<std::size_t>& stops = view.place.stops;
  const Palette& colours = view.context.colours;
  double busy = 0;
  for (const std::size_t k : stops) busy += std::popcount(view.study.report.trace[k].lanes);
  chart::Area area = view.headline(
      std::format("Line {} runs in {} of 32 lanes. Over this warp's {}, {:.1f} lanes are active on average.",
                  view.event.line, std::popcount(view.event.lanes), counted(stops.size(), "PTX instruction"),
                  busy / static_cast<double>(stops.size())));
  const Type small(small_type);
  const chart::Area side = area.cut_left(em(3));
  const chart::Area lines = area.cut_top(em());
  const chart::Area axis = area.cut_bottom(em(1.1F));
  chart::label(side.low, {0, 0}, "line", colours.muted);
  chart::label({side.low.x, area.low.y}, {0, 0}, "lane 0", colours.muted);
  chart::label({side.low.x, area.high.y}, {0, 1}, "lane 31", colours.muted);

  // A page at a time, so that the picture does not slide under the mouse.
  const auto page = static_cast<std::size_t>(std::max(area.width() / em(0.2F), 1.0F));
  const std::size_t first = view.place.stop / page * page;
  const std::span shown = std::span(stops).subspan(first, std::min(page, stops.size() - first));
  const float pitch = area.width() / static_cast<float>(std::min(page, stops.size()));
  chart::fill(area, colours.field);
  draw_lane_runs(view, shown, area, pitch, lines.low.y);
  chart::Legend({{axis.low.x, axis.low.y}, {axis.high.x - em(17), axis.high.y}}, colours.muted)
      .add(chart::Legend::Mark::solid, colours.accent, "the whole warp")
      .add(chart::Legend::Mark::solid, colours.reject, "diverged");
  chart::label(axis.high, {1, 1},
               std::format("instructions {} to {}, in the order that they ran", first + 1, first + shown.size()),
               colours.muted);

  const float row = area.height() / 32;
  const float x = area.low.x + pitch * static_cast<float>(view.place.stop - first);
  const float y = area.low.y + row * static_cast<float>(view.place.lane);
  ImGui::GetWindowDrawList()->AddRect({x - 1, area.low.y - 1}, {x + pitch + 1, area.high.y + 1}, packed(colours.ink), 0,
                                      0, em(0.1F));
  outline_chosen({x - 1, y - 1}, {x + pitch + 1, y + row + 1});
  if (!chart::has_mouse(area)) return;
  const ImVec2 mouse = ImGui::GetMousePos() - area.low;
  if (const auto column = static_cast<std::size_t>(mouse.x / pitch); column < shown.size())
    view.point_at_lane(shown[column], std::min(static_cast<int>(mouse.y / row), 31));
}

}  // namespace

Panel lanes_panel() {
  return trace_panel<Picture::lanes, draw_lanes>(
      "lanes", "Lanes against time", "Divergence: the lanes that work in each instruction, and those that wait.");
}

}  // namespace cellglass
