// A bar for each structure, of its build and then its queries, with the spread of the runs.
#include <algorithm>

#include "app/jobs/race_report.hpp"
#include "app/panels/race/race_charts.hpp"
#include "engine/core/text.hpp"

namespace cellglass::chart {
namespace {

struct Bar {
  const RaceEntry* row;
  bool is_twin = false;  ///< the plain kernels of the bar above, which take no place in the ranking
  RaceTime total;

  bool ran() const { return row->skip_reason.empty(); }
};

class RaceBars {
 public:
  RaceBars(Context& context, const RaceReport& report, bool like_for_like);
  void draw(Area area) const;

 private:
  double longest_shown() const;
  std::string placing(const Bar& bar) const;
  std::string describe(const Bar& bar) const;
  void draw_legend(Area row) const;
  void draw_name(const Bar& bar, Area area, float name_width) const;
  void draw_bar(const Bar& bar, Area lane, const Scale& x) const;

  Context& context_;
  const RaceReport& report_;
  std::vector<Bar> bars_;
};

RaceBars::RaceBars(Context& context, const RaceReport& report, bool like_for_like)
    : context_(context), report_(report) {
  const double q = report.queries_per_build;
  const auto add = [&](const RaceEntry& row, bool is_twin) {
    bars_.push_back(
        {&row, is_twin, {row.cost(q), row.build.low + q * row.query.low, row.build.high + q * row.query.high}});
  };
  for (const RaceEntry& row : like_for_like && !report.plain_rows.empty() ? report.plain_rows : report.rows) {
    add(row, false);
    if (const RaceEntry* twin = plain_twin(report, row)) add(*twin, true);
  }
}

/// A bar far longer than the rest is cut off, or it would flatten them.
double RaceBars::longest_shown() const {
  std::vector<RaceTime> totals;
  for (const Bar& bar : bars_) {
    if (bar.ran()) totals.push_back(bar.total);
  }
  std::ranges::sort(totals, {}, &RaceTime::median);
  double longest = 1e-3;
  for (std::size_t k = 0; k < totals.size(); ++k) {
    if (2 * k > totals.size() && totals[k].median > 2.5 * longest) return 1.25 * longest;
    longest = std::max(longest, std::min(totals[k].high, 1.5 * totals[k].median));
  }
  return 1.04 * longest;
}

std::string RaceBars::placing(const Bar& bar) const {
  if (!bar.row->verified) return report_.rounding.empty() ? "WRONG" : "ROUNDED";
  const auto [faster, slower] =
      std::minmax(bars_.front(), bar, [](const Bar& a, const Bar& b) { return a.total.median < b.total.median; });
  if (bar.is_twin ? within_noise(*faster.row, *slower.row, report_.queries_per_build) : bar.row->tied) return "tied";
  if (&bar == bars_.data()) return "fastest";
  const double ratio = bar.total.median / bars_.front().total.median;
  return std::format("× {:.{}f}", ratio, ratio < 10 ? 2 : 0);
}

std::string RaceBars::describe(const Bar& bar) const {
  const RaceEntry& row = *bar.row;
  if (!bar.ran()) return std::format("It did not run: {}.", row.skip_reason);
  std::string words = std::format("Kernels: {}\nBuild: {}\nBuild, sorted: {}\nQuery: {}\n", kernels_of(row),
                                  with_range(row.build), with_range(row.sorted_build), with_range(row.query));
  if (row.cell_width > 0)
    words += std::format("Cell width: {:.3g} cutoffs{}\n", row.cell_width, row.widened ? ", widened" : "");
  return words + std::format("Memory: {}\nTests a pair: {}\nPairs: {}, {}", as_bytes(static_cast<double>(row.bytes)),
                             compact(row.candidates_per_pair), with_commas(row.pairs),
                             row.verified ? "verified" : "not those of brute force");
}

void RaceBars::draw_legend(Area row) const {
  using enum Legend::Mark;
  const double queries = report_.queries_per_build;
  Legend legend(row, context_.colours.muted);
  legend.add(solid, build_colour(), "build")
      .add(solid, query_colour(), queries == 1 ? "query" : std::format("{:g} queries", queries))
      .add(error, context_.colours.ink, row.width() > em(32) ? error_mark_meaning : "range of runs");
  if (bars_.front().row->tied) legend.add(band, context_.colours.accent, "tied if it reaches this");
}

void RaceBars::draw_name(const Bar& bar, Area area, float name_width) const {
  const Palette& colours = context_.colours;
  const RaceEntry& row = *bar.row;
  if (!bar.is_twin)
    label({area.low.x, area.middle_y()}, {0, 0.5F}, row.structure, bar.ran() ? colours.ink : colours.muted);
  if (!bar.ran()) return;
  const bool is_tuned = row.query_kernels == Kernels::tuned;
  label({area.low.x + name_width, area.middle_y()}, {0, 0.5F},
        !is_tuned                             ? "plain"
        : row.build_kernels == Kernels::tuned ? "tuned"
                                              : "tuned query",
        is_tuned ? colours.ink : colours.muted);
}

void RaceBars::draw_bar(const Bar& bar, Area lane, const Scale& x) const {
  const RaceEntry& row = *bar.row;
  const float y = std::round(lane.middle_y());
  if (!bar.ran()) {
    label({lane.low.x + em(0.3F), y}, {0, 0.5F}, fitted("did not run: " + row.skip_reason, lane.width() - em(0.3F)),
          context_.colours.muted);
    return;
  }
  const float half = std::round(std::min(0.33F * lane.height(), em(0.95F)));
  const auto place = [&](double time) { return std::round(std::min(x(time), x.to)); };
  const auto part = [&](double from, double to, glm::vec4 colour) {
    const Area area{{place(from), y - half}, {place(to), y + half}};
    row.verified ? fill(area, glm::mix(colour, context_.colours.panel, bar.is_twin ? 0.4F : 0)) : hatch(area, colour);
  };
  part(0, row.build.median, build_colour());
  part(row.build.median, bar.total.median, query_colour());
  if (x(bar.total.median) > x.to) {
    for (const float back : {em(0.9F), em(1.4F)}) {  // the usual sign of a break
      ImGui::GetWindowDrawList()->AddLine({x.to - back - half / 2, y + half + 1},
                                          {x.to - back + half / 2, y - half - 1}, packed(context_.colours.panel),
                                          em(0.2F));
    }
    return;
  }
  const glm::vec4 ink = context_.colours.ink;
  const float left = std::min(place(bar.total.low), place(bar.total.high) - 1);
  if (x(bar.total.high) <= x.to) return error_mark({left, y}, {place(bar.total.high), y}, ink);
  rule({left, y - em(0.2F)}, {left, y + em(0.2F)}, ink);
  rule({left, y}, {x.to - 1, y}, ink);
  ImGui::GetWindowDrawList()->AddTriangleFilled({x.to, y}, {x.to - em(0.35F), y + em(0.2F)},
                                                {x.to - em(0.35F), y - em(0.2F)}, packed(ink));
}

void RaceBars::draw(Area area) const {
  const Palette& colours = context_.colours;
  const float line = line_height();
  const auto count = static_cast<float>(bars_.size());
  draw_legend(area.cut_top(area.height() > 2 * line * count + 3 * line ? 2.2F * line : 1.4F * line));
  const float pitch = std::floor(std::min((area.height() - 1.3F * line) / count, 4.6F * line));
  float name_width = 0, kernels_width = width_of("tuned");
  for (const Bar& bar : bars_) {
    name_width = std::max(name_width, width_of(bar.row->structure) + em(0.5F));
    if (bar.row->query_kernels != bar.row->build_kernels) kernels_width = width_of("tuned query");
  }
  Area rows = area.cut_top(pitch * count);
  Area plot = rows;
  plot.cut_left(name_width + kernels_width + em(0.6F));
  const Area placings = plot.cut_right(width_of(report_.rounding.empty() ? "WRONG" : "ROUNDED") + em(0.7F));
  const Area times = plot.cut_right(width_of("8.88 ms") + em(0.7F));
  if (plot.width() < em(3) || pitch < line) return;

  const Scale x{{0, longest_shown()}, plot.low.x, plot.high.x};
  const std::vector<double> ticks = x.ticks(std::max(em(4), plot.width() / 9));
  fill(plot, colours.field, 0.4F);
  for (const double tick : ticks) rule({x(tick), plot.low.y}, {x(tick), plot.high.y - 1}, colours.muted, 0.14F);
  label_ticks(
      x, ticks, {{area.low.x, plot.high.y}, {area.high.x, plot.high.y + 1.3F * line}},
      [&](double tick) { return time_tick(tick, ticks); }, colours.muted);
  if (const Bar& first = bars_.front(); first.row->tied) {
    const float right = std::min(x(std::max(first.total.high, 1.05 * first.total.median)), x.to);
    fill({{x(first.total.low), plot.low.y}, {right, plot.high.y}}, colours.accent, 0.25F);
  }

  for (const Bar& bar : bars_) {
    const Area row = rows.cut_top(pitch);
    context_.view.places[std::format("bar {}{}", bar.row->structure, bar.is_twin ? ", plain" : "")] = {
        row.low, row.high - row.low};
    if (!bar.is_twin && &bar != bars_.data()) rule(row.low, {row.high.x - 1, row.low.y}, colours.border, 0.6F);
    if (has_mouse(row)) {
      fill(row, colours.ink, 0.05F);
      details(bar.row->structure, query_colour(), describe(bar));
    }
    draw_name(bar, row, name_width);
    draw_bar(bar, {{plot.low.x, row.low.y}, {bar.ran() ? plot.high.x : row.high.x, row.high.y}}, x);
    if (!bar.ran()) continue;
    const bool leads = !bar.is_twin && (bar.row->tied || &bar == bars_.data());
    label({times.high.x, row.middle_y()}, {1, 0.5F}, fine_time(bar.total.median), colours.ink);
    label({placings.high.x, row.middle_y()}, {1, 0.5F}, placing(bar),
          !bar.row->verified ? colours.reject
          : leads            ? colours.accent
                             : colours.muted);
  }
}

/// How it finds neighbours, in a line.
std::string_view idea_of(const std::string& structure) {
  constexpr std::pair<std::string_view, std::string_view> ideas[] = {
      {"counting", "Count, scan and fill put the particles in the order of their cells."},
      {"slots", "Every cell has the same number of slots, so one pass fills them."},
      {"sorted", "A radix sort orders the cells along a space-filling curve."},
      {"sparse", "A hash table finds the occupied blocks, and only those have cells."},
      {"verlet", "Each particle lists its neighbours: slow to build, and quick to reuse."},
      {"hashed", "Cells are hashed into buckets, so the size of the box does not matter."},
      {"tree", "A tree of boxes over the particles in Morton order, with no cells."},
      {"brute", "There is nothing to build, and every pair is tested."}};
  for (const auto& [name, idea] : ideas) {
    if (name == structure) return idea;
  }
  return {};
}

}  // namespace

void draw_race_bars(Context& context, const RaceReport& report, bool like_for_like, Area area) {
  RaceBars(context, report, like_for_like).draw(area);
}

void draw_starting_lanes(Context& context, const std::optional<std::string>& in_hand, Area area) {
  const Palette& colours = context.colours;
  const std::vector<std::string> names = structure_names(context.session.search);
  const auto current = std::ranges::find(names, in_hand.value_or(""));
  const float pitch = std::floor(std::min(area.height() / static_cast<float>(names.size()), 4.6F * line_height()));
  if (pitch < line_height()) return;
  float gutter = 0;
  for (const std::string& name : names) gutter = std::max(gutter, width_of(name) + em(0.8F));
  for (auto name = names.begin(); name != names.end(); ++name) {
    Area lane = area.cut_top(pitch);
    const bool is_done = current != names.end() && name < current;
    label({lane.cut_left(gutter).low.x, lane.middle_y()}, {0, 0.5F}, *name, colours.ink);
    const float inset = std::round(std::min(0.12F * pitch, (pitch - line_height()) / 2));
    lane.cut_top(inset);
    lane.cut_bottom(inset);
    fill(lane, name == current ? colours.accent : colours.field, name == current ? 0.25F : 0.6F, em(0.15F));
    const char* state = name == current                           ? "being timed"
                        : is_done                                 ? "done"
                        : in_hand                                 ? "waiting"
                        : *name == context.session.structure_name ? "in use now"
                                                                  : "";
    lane.cut_left(em(0.7F));
    label({lane.cut_right(width_of(state) + em(1.4F)).high.x - em(0.7F), lane.middle_y()}, {1, 0.5F}, state,
          is_done                      ? colours.ink
          : in_hand && name != current ? colours.muted
                                       : colours.accent);
    label({lane.low.x, lane.middle_y()}, {0, 0.5F}, fitted(std::string(idea_of(*name)), lane.width()), colours.muted);
  }
}

}  // namespace cellglass::chart
