// The timings and timeline panels, which share their room among a table, a history and a timeline.
#include <algorithm>

#include "app/panels/charts/kernels.hpp"
#include "app/panels/charts/tables.hpp"
#include "app/render/scene_renderer.hpp"

namespace cellglass {
namespace {

/// Such as "tuned kernels, CUB histograms, OpenGL spheres".
std::string path_that_ran(const Context& context) {
  const SessionSnapshot& session = context.session;
  const auto method = static_cast<HistogramMethod>(context.parameter("method").value);
  std::string kernels = measure(context.session, "kernels");
  if (kernels == "tuned" || kernels == "plain") kernels += " kernels";
  std::string path = std::format("{}, {} histograms", kernels,
                                 method == HistogramMethod::tuned                             ? "tuned"
                                 : method == HistogramMethod::cub && session.machine.is_gpu() ? "CUB"
                                                                                              : "plain");
  if (context.renderer.rasteriser() == Rasteriser::opengl) path += ", OpenGL spheres";
  if (context.renderer.rasteriser() == Rasteriser::kernels) path += ", kernel spheres";
  return path;
}

/// The most telling first.
std::vector<std::string> timing_facts(const Context& context) {
  const SessionSnapshot& session = context.session;
  const Machine& machine = session.machine;
  const double step = session.timings.step_time();
  std::vector<std::string> facts{"mean step " + as_time(step), "marker " + chart::fine_time(machine.marker_cost),
                                 path_that_ran(context),
                                 std::format("copy {} GB/s", chart::as_rate(machine.copy_bandwidth))};
  if (const auto& baseline = context.view.baseline) facts[0] += std::format(" (pinned {})", as_time(baseline->step));
  if (step > 0) facts.push_back(compact(1e6 * session.particles / step) + " particle-steps/s");
  facts.push_back(machine.name);
  return facts;
}

void draw_timing_facts(Context& context, chart::Area row) {
  const Type small(small_type + 0.04F);
  const std::vector<std::string> facts = timing_facts(context);
  chart::label({row.low.x, row.middle_y()}, {0, 0.5F}, chart::facts_that_fit(facts, row.width()),
               context.colours.muted);
  if (!chart::has_mouse(row)) return;
  std::string words;
  for (const std::string& fact : facts) words += fact + '\n';
  chart::details("timings", context.colours.muted,
                 std::format("{}\n{} The history stacks one step and one frame's panels.", words,
                             chart::about_markers(context.session.machine)));
}

void draw_pin_button(Context& context) {
  const float spare = room().x - chart::button_width("Pin baseline") + ImGui::GetStyle().ItemSpacing.x;
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(spare - 1, 0.0F));
  auto& baseline = context.view.baseline;
  const bool pressed =
      button("Pin baseline", "Remember these means, and show each kernel against them. Press again to forget.",
             baseline.has_value());
  remember_place(context, "Pin baseline");
  if (!pressed) return;
  if (baseline) return baseline.reset();
  baseline = {.step = context.session.timings.step_time()};
  for (const KernelHistory::Kernel& kernel : context.session.timings.kernels()) {
    if (kernel.recent.mean() > 0) baseline->kernels[kernel.name] = kernel.recent.mean();
  }
}

void draw_view_buttons(Context& context, chart::Area& row) {
  constexpr std::tuple<TimingsView, const char*, const char*> views[] = {
      {TimingsView::history, "History", "The kernels of the last frames, stacked."},
      {TimingsView::timeline, "One step", "A timeline of one step: its launches, its gaps and its occasional kernels."},
      {TimingsView::table, "Table", "Give the table all the room, for all its columns."}};
  for (const auto& [view, name, help] : views) {
    ImGui::SetCursorScreenPos(row.cut_left(chart::button_width(name) - em(0.3F)).low);
    if (button(name, help, context.view.timings_view == view)) context.view.timings_view = view;
    remember_place(context, name);
  }
  row.cut_left(em(0.6F));
}

/// Takes one row off the top, or two if the panel is narrow and tall.
void draw_timings_bar(Context& context, chart::Area& area, bool has_choice) {
  const float height = ImGui::GetFrameHeight();
  chart::Area row = area.cut_top(height);
  if (has_choice) draw_view_buttons(context, row);
  if (!has_choice || context.view.timings_view == TimingsView::timeline) {
    ImGui::SetCursorScreenPos(row.cut_right(chart::timeline_buttons_width()).low +
                              ImVec2(ImGui::GetStyle().ItemSpacing.x - 1, 0));
    chart::draw_timeline_buttons(context);
  }
  draw_timing_facts(context, row.width() < em(20) && area.height() > em(14) ? area.cut_top(height) : row);
  area.cut_top(std::min(em(0.5F), area.height() / 40));
}

/// A chart on the left of the table or, in a narrow panel, under it. Returns the chart's area.
chart::Area place_table(Context& context, chart::Area area) {
  if (area.width() < em(36) && area.height() > em(13)) {
    const chart::KernelTable table(context, {area.width(), std::min(area.height() - em(7), 0.55F * area.height())});
    table.draw(area.cut_top(table.size().y));
    area.cut_top(em(0.6F));
  } else {
    const chart::KernelTable table(context, {0.62F * area.width(), area.height()});
    table.draw(area.cut_right(table.size().x + 1));
    area.cut_right(em(0.9F));
  }
  return area;
}

void draw_timings(Context& context) {
  chart::Area area = chart::rest_of_panel();
  const bool is_tall = area.height() > em(area.width() < em(36) ? 32 : 20);
  const bool is_wide = area.width() > em(84) && area.height() > em(8);
  draw_timings_bar(context, area, !is_tall && !is_wide);
  const Type small(area.height() > em(24) ? 1 : small_type);
  if (context.session.timings.marks().empty()) {
    ImGui::SetCursorScreenPos(area.low);
    return note("Play or step to time the kernels.");
  }
  if (is_tall) {
    chart::draw_timeline(context, area.cut_bottom(std::max(0.45F * area.height(), em(9))));
    area.cut_bottom(em(0.7F));
    return chart::draw_history(context, place_table(context, area));
  }
  if (is_wide) {
    area = place_table(context, area);
    chart::draw_history(context, area.cut_left(0.42F * area.width()));
    area.cut_left(em(1.2F));
    return chart::draw_timeline(context, area);
  }
  const TimingsView view = context.view.timings_view;
  if (view == TimingsView::table) return chart::KernelTable(context, area.high - area.low).draw(area);
  (view == TimingsView::history ? chart::draw_history : chart::draw_timeline)(context, place_table(context, area));
}

void draw_timeline_panel(Context& context) {
  chart::Area area = chart::rest_of_panel();
  chart::Area row = area.cut_top(ImGui::GetFrameHeight());
  ImGui::SetCursorScreenPos(row.cut_left(chart::timeline_buttons_width() + em(0.3F)).low);
  chart::draw_timeline_buttons(context);
  draw_timing_facts(context, row);
  area.cut_top(std::min(em(0.5F), area.height() / 40));
  const Type small(area.height() > em(30) ? 1 : small_type);
  chart::draw_timeline(context, area);
}

}  // namespace

Panel timings_panel() {
  return {.name = "timings",
          .title = "Kernel timings",
          .help = "What each kernel costs.",
          .draw = draw_timings,
          .draw_title = draw_pin_button,
          .scrolls = false,
          .csv = timings_csv};
}

Panel timeline_panel() {
  return {.name = "timeline",
          .title = "Timeline",
          .help = "One step against time: its launches, its gaps and its occasional kernels.",
          .draw = draw_timeline_panel,
          .scrolls = false,
          .csv = timings_csv};
}

}  // namespace cellglass
