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

/// A point's build, query and total, as they are plotted: for each particle, if it is their number that varies.
std::array<RaceTime, 3> plotted(const SweepReport& sweep, const Point& point) {
  const double parts = sweep.over == SweepOver::particles ? point.value : 1;
  const auto part = [&](double time) { return std::max(time, 1e-3) / parts; };
  std::array times{point.row.sorted_build, point.row.query, point.cost};
  for (RaceTime& time : times) time = {part(time.median), part(time.low), part(time.high)};
  return times;
}
constexpr std::size_t build_curve = 0, query_curve = 1, total_curve = 2;

Range times_of(const SweepReport& sweep) {
  Range range{INFINITY, 0};
  for (const Point& point : sweep.points) {
    for (const RaceTime& time : plotted(sweep, point))
      range = {std::min(range.low, time.low), std::max(range.high, time.high)};
  }
  const double margin = std::max(std::pow(range.high / range.low, 0.08), 1.1);
  return {range.low / margin, range.high * margin};
}

std::string round_time(double microseconds) {
  return microseconds < 1 ? std::format("{:.3g} ns", 1e3 * microseconds)
                          : time_tick(microseconds, std::array{0.0, microseconds});
}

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
  label(
      {(plot.low.x + plot.high.x) / 2, under.high.y}, {0.5F, 0},
      fitted(std::format("{} against {}, both logarithmic",
                         sweep.over == SweepOver::particles ? "time a particle" : "time", sweep_axis_name(sweep.over)),
             plot.width()),
      colours.muted);
  if (!x.zero) return;
  fill({plot.low, {x.scale.from - em(0.4F), plot.high.y}}, colours.field, 0.4F);
  label({*x.zero, under.middle_y()}, {0.5F, 0.5F}, "0", colours.muted);
}

/// The total is the widest, so that it shows behind a part that is nearly all of it.
void draw_curve(const SweepReport& sweep, const SweepAxis& x, const Scale& y, std::size_t curve, glm::vec4 colour) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const bool is_total = curve == total_curve;
  const auto across = [&](const Point& point) { return std::round(x(point.value)); };
  for (const Point& point : sweep.points) {
    if (point.value > 0) list.PathLineTo({across(point) + 0.5F, y(plotted(sweep, point)[curve].median)});
  }
  list.PathStroke(packed(colour), ImDrawFlags_None, em(is_total ? 0.26F : 0.1F));
  for (const Point& point : sweep.points) {
    const RaceTime time = plotted(sweep, point)[curve];
    error_mark({across(point), y(time.low)}, {across(point), y(time.high)}, colour);
    list.AddCircleFilled({across(point) + 0.5F, y(time.median)}, em(is_total ? 0.27F : 0.17F), packed(colour));
  }
}

/// The name stands above the plot, at the end of a line from the point, so that it covers nothing.
void mark_best(Context& context, const SweepReport& sweep, Area above, const SweepAxis& x, const Scale& y) {
  const Palette& colours = context.colours;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto place_of = [&](const Point& point) {
    return ImVec2(std::round(x(point.value)) + 0.5F, y(plotted(sweep, point)[total_curve].median));
  };
  for (const Point& point : sweep.points) {
    if (point.tied) list.AddCircle(place_of(point), em(0.42F), packed(colours.accent), 0, em(0.06F));
  }
  if (!sweep.best) return;
  const Point& best = sweep.points[*sweep.best];
  const ImVec2 place = place_of(best);
  const std::string cells = sweep.over == SweepOver::cell_size ? std::format(" ({:.3g} wide)", best.value) : "";
  const std::string name = fitted("best: " + sweep.setting(best) + cells, above.width() - em(0.8F));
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
  Legend legend(area.cut_top((area.height() > 20 * line ? 2.2F : 1.4F) * line), colours.muted);
  legend.add(thin, build_colour(), "build")
      .add(thin, query_colour(), "query")
      .add(thin, colours.ink, sweep.cost_name())
      .add(error, colours.ink, area.width() > em(38) ? error_mark_meaning : "range of runs");
  if (std::ranges::any_of(sweep.points, &Point::tied)) legend.add(ring, colours.accent, "tied");
  area.cut_bottom(2.3F * line);
  area.cut_left(width_of("0.888 ns") + em(0.5F));
  const Area above = area.cut_top(1.3F * line);

  const SweepAxis x(sweep, area);
  const Scale y{times_of(sweep), area.high.y, area.low.y, true};
  draw_sweep_axes(context, sweep, area, x, y);
  if (has_mouse(area)) describe_nearest(context, sweep, area, x);
  draw_curve(sweep, x, y, total_curve, colours.ink);
  draw_curve(sweep, x, y, build_curve, build_colour());
  draw_curve(sweep, x, y, query_curve, query_colour());
  mark_best(context, sweep, above, x, y);
}

}  // namespace cellglass::chart
