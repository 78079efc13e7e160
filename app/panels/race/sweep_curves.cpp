// A sweep's build, query and total against its setting, with the best point marked.
#include <algorithm>

#include "app/jobs/race_report.hpp"
#include "app/panels/race/race_charts.hpp"

namespace cellglass::chart {
namespace {

using Point = SweepReport::Point;

/// A logarithmic axis has no zero, so a skin of none stands apart, on its left.
struct SweepAxis {
  Scale scale;
  std::optional<float> zero;

  SweepAxis(const SweepReport& sweep, Area plot) {
    const auto first = std::ranges::find_if(sweep.points, [](const Point& point) { return point.value > 0; });
    if (first != sweep.points.begin()) zero = plot.cut_left(em(3.2F)).low.x + em(1.4F);
    const Range values = first == sweep.points.end() ? Range{0.1, 1} : Range{first->value, sweep.points.back().value};
    const double margin = std::max(std::pow(values.high / values.low, 0.06), 1.08);
    scale = {{values.low / margin, values.high * margin}, plot.low.x, plot.high.x, true};
  }
  float operator()(double value) const { return value > 0 ? scale(value) : zero.value_or(scale.from); }
};

/// With room above and below for the name of the best point.
Range times_of(const SweepReport& sweep) {
  Range range{INFINITY, 0};
  for (const Point& point : sweep.points) {
    for (const RaceTime& time : {point.row.sorted_build, point.row.query, point.cost})
      range = {std::min(range.low, std::max(time.low, 1e-3)), std::max({range.high, time.high, 1e-3})};
  }
  const double margin = std::max(std::pow(range.high / range.low, 0.08), 1.1);
  return {range.low / margin, range.high * margin};
}

std::string round_time(double microseconds) { return time_tick(microseconds, std::array{0.0, microseconds}); }

void draw_sweep_axes(Context& context, const SweepReport& sweep, Area plot, const SweepAxis& x, const Scale& y) {
  const Palette& colours = context.colours;
  const float line = line_height();
  fill({{x.scale.from, plot.low.y}, plot.high}, colours.field, 0.4F);
  for (const double tick : y.ticks(1.5F * line)) {
    rule({plot.low.x, y(tick)}, {plot.high.x - 1, y(tick)}, colours.muted, 0.14F);
    if (y(tick) > plot.low.y + line / 2)
      label({plot.low.x - em(0.35F), y(tick)}, {1, 0.5F}, round_time(tick), colours.muted);
  }
  const std::vector<double> ticks = x.scale.ticks(em(2.4F));
  for (const double tick : ticks) rule({x(tick), plot.low.y}, {x(tick), plot.high.y - 1}, colours.muted, 0.14F);
  const Area under{{x.scale.from, plot.high.y}, {plot.high.x, plot.high.y + 1.25F * line}};
  label_ticks(x.scale, ticks, under, compact, colours.muted);
  label({(plot.low.x + plot.high.x) / 2, under.high.y}, {0.5F, 0},
        fitted(std::format("{}; both axes are logarithmic", sweep_axis_name(sweep.over)), plot.width()), colours.muted);
  if (!x.zero) return;
  fill({plot.low, {x.scale.from - em(0.4F), plot.high.y}}, colours.field, 0.4F);
  label({*x.zero, under.middle_y()}, {0.5F, 0.5F}, "0", colours.muted);
}

void draw_curve(const SweepReport& sweep, const SweepAxis& x, const Scale& y, glm::vec4 colour,
                RaceTime (*time_of)(const Point&)) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const Point& point : sweep.points) {
    if (point.value > 0) list.PathLineTo({x(point.value), y(time_of(point).median)});
  }
  list.PathStroke(packed(colour), ImDrawFlags_None, em(0.11F));
  for (const Point& point : sweep.points) {
    const RaceTime time = time_of(point);
    const float place = std::round(x(point.value));
    error_mark({place, y(std::max(time.low, y.values.low))}, {place, y(std::max(time.high, y.values.low))}, colour);
    list.AddCircleFilled({place + 0.5F, y(std::max(time.median, y.values.low))}, em(0.19F), packed(colour));
  }
}

/// The name stands above the plot, at the end of a line from the point, so that it covers nothing.
void mark_best(Context& context, const SweepReport& sweep, Area above, const SweepAxis& x, const Scale& y) {
  const Palette& colours = context.colours;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto place_of = [&](const Point& point) {
    return ImVec2(std::round(x(point.value)) + 0.5F, y(point.cost.median));
  };
  for (const Point& point : sweep.points) {
    if (point.tied) list.AddCircle(place_of(point), em(0.42F), packed(colours.accent), 0, em(0.06F));
  }
  if (!sweep.best) return;
  const Point& best = sweep.points[*sweep.best];
  const ImVec2 place = place_of(best);
  const std::string name = fitted("best: " + sweep.setting(best), above.width() - em(0.8F));
  const float width = width_of(name) + em(0.8F);
  const float left = std::max(std::min(place.x - width / 2, above.high.x - width), above.low.x);
  rule({place.x - 0.5F, above.high.y - 2}, {place.x - 0.5F, place.y - em(0.5F)}, colours.accent);
  fill({{left, above.low.y}, {left + width, above.high.y - 2}}, colours.accent, 1, em(0.2F));
  label({left + width / 2, above.middle_y() - 1}, {0.5F, 0.5F}, name, colours.panel);
  list.AddCircle(place, em(0.5F), packed(colours.accent), 0, em(0.15F));
  context.view.places["best point"] = {place - ImVec2(em(0.5F), em(0.5F)), {em(), em()}};
}

void describe_nearest(Context& context, const SweepReport& sweep, Area plot, const SweepAxis& x) {
  const Point& point = *std::ranges::min_element(
      sweep.points, {}, [&](const Point& one) { return std::abs(x(one.value) - ImGui::GetMousePos().x); });
  rule({x(point.value), plot.low.y}, {x(point.value), plot.high.y - 1}, context.colours.ink, 0.3F);
  std::string words = std::format("Build, sorted: {}\nQuery: {}\nIn all ({}): {}\n", with_range(point.row.sorted_build),
                                  with_range(point.row.query), sweep.cost_name(), with_range(point.cost));
  if (sweep.estimates_rebuilds()) words += std::format("Steps a build, estimated: {:g}\n", point.queries);
  if (point.row.cell_width > 0) words += std::format("Cell width: {:.3g} cutoffs\n", point.row.cell_width);
  details(sweep.setting(point), context.colours.ink,
          std::format("{}Tests a pair: {}\nKernels: {}", words, compact(point.row.candidates_per_pair),
                      kernels_of(point.row)));
}

}  // namespace

void draw_sweep_curves(Context& context, const SweepReport& sweep, Area area) {
  using enum Legend::Mark;
  const Palette& colours = context.colours;
  const float line = line_height();
  if (sweep.points.empty() || area.width() < em(12) || area.height() < 8 * line) return;
  Legend legend(area.cut_top(1.4F * line), colours.muted);
  legend.add(thin, build_colour(), "build")
      .add(thin, query_colour(), "query")
      .add(thin, colours.ink, sweep.cost_name())
      .add(error, colours.ink, area.width() > em(38) ? error_mark_meaning : "range of runs");
  if (std::ranges::any_of(sweep.points, &Point::tied)) legend.add(ring, colours.accent, "tied");
  area.cut_bottom(2.3F * line);
  const Area beside = area.cut_left(width_of("888 ms") + em(0.5F));
  const Area above = area.cut_top(1.3F * line);
  label({beside.high.x - em(0.35F), above.middle_y()}, {1, 0.5F}, "time", colours.muted);

  const SweepAxis x(sweep, area);
  const Scale y{times_of(sweep), area.high.y, area.low.y, true};
  draw_sweep_axes(context, sweep, area, x, y);
  if (has_mouse(area)) describe_nearest(context, sweep, area, x);
  draw_curve(sweep, x, y, build_colour(), [](const Point& point) { return point.row.sorted_build; });
  draw_curve(sweep, x, y, query_colour(), [](const Point& point) { return point.row.query; });
  draw_curve(sweep, x, y, colours.ink, [](const Point& point) { return point.cost; });
  mark_best(context, sweep, above, x, y);
}

}  // namespace cellglass::chart
