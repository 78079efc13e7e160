#include "app/jobs/sweep_report.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "app/jobs/race_report.hpp"
#include "app/text/wording.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

const char* sweep_axis_name(SweepOver over) {
  return std::array{"cell width (cutoffs)", "skin (cutoffs)", "particles"}[static_cast<std::size_t>(over)];
}

SweepReport::SweepReport(const std::vector<SweepEntry>& entries, SweepOver variable, double queries,
                         double fastest_stride)
    : over(variable), queries_per_build(queries), stride(fastest_stride) {
  std::vector<RaceEntry> scores;  // with the figure to be least as their build
  for (const SweepEntry& entry : entries) {
    step = entry.step;
    const RaceEntry& row = entry.row;
    if (!row.skip_reason.empty()) {
      skipped.push_back(entry);
      continue;
    }
    // A list is rebuilt in the first step after something has moved half the skin.
    const double uses = estimates_rebuilds() ? std::floor(entry.value / 2 / stride) + 1 : queries;
    const auto cost_over = [&](double parts) {
      return RaceTime{(row.sorted_build.median + uses * row.query.median) / parts,
                      (row.sorted_build.low + uses * row.query.low) / parts,
                      (row.sorted_build.high + uses * row.query.high) / parts};
    };
    const double steps = estimates_rebuilds() ? uses : 1;
    points.push_back({entry.value, row, uses, cost_over(steps)});
    scores.push_back({.build = cost_over(over == SweepOver::particles ? entry.value : steps)});
  }
  if (points.empty() || (over == SweepOver::cell_size && points.front().row.cell_width == 0)) return;
  const auto least = std::ranges::min_element(scores, {}, [](const RaceEntry& score) { return score.build.median; });
  best = least - scores.begin();
  for (std::size_t k = 0; k < points.size(); ++k) points[k].tied = k != best && within_noise(*least, scores[k], 0);
}

std::string SweepReport::setting(const Point& point) const {
  if (over == SweepOver::particles) return with_commas(static_cast<std::uint64_t>(point.value)) + " particles";
  return over == SweepOver::skin ? std::format("skin {:.3g}", point.value)
                                 : std::format("cell size {:.3g}", point.row.cell_size);
}

std::string SweepReport::cost_name() const {
  if (estimates_rebuilds()) return "a step, estimated";
  return std::format("build + {:g} {}", queries_per_build, queries_per_build == 1 ? "query" : "queries");
}

std::string SweepReport::headline() const {
  if (points.empty()) return skipped.empty() ? "There are too few particles to sweep" : "No point could be timed";
  if (!best) return points.front().row.structure + " has no cells, so their size changes nothing";
  const Point& point = points[*best];
  const std::string figure = over == SweepOver::particles
                                 ? std::format("{} a second", compact(1e6 * point.value / point.cost.median))
                                 : as_time(point.cost.median);
  const auto tied = std::ranges::count(points, true, &Point::tied);
  return std::format("Best: {}, at {}{}", setting(point), figure,
                     tied == 0 ? "" : std::format(", tied with {} other{}", tied, tied == 1 ? "" : "s"));
}

std::string SweepReport::notes() const {
  std::string words;
  if (!points.empty()) {
    // A Verlet table that grows too wasteful gives way to the plain list, so the kernels can change along the way.
    const RaceEntry& last = points.back().row;
    const bool alike =
        std::ranges::all_of(points, [&](const Point& p) { return kernels_of(p.row) == kernels_of(last); });
    words =
        std::format("Timed with {} ({}){}, and built from its own order, as in a running simulation.", last.structure,
                    alike ? kernels_of(last) : "some tuned, some plain", step ? " at step " + with_commas(*step) : "");
  }
  if (estimates_rebuilds()) {
    words += std::format(
        " A step is one query and a share of a build. That share is an estimate: the fastest particle moves {:.2g} "
        "cutoffs a step, and a list lasts until it has crossed half the skin.",
        stride);
  } else if (over == SweepOver::skin) {
    words += " Nothing moves here, so a skin saves no builds.";
  }
  if (over == SweepOver::particles && best)
    words += " Fewer particles are a corner of the box. The best point takes the least time for each particle.";
  for (const SweepEntry& entry : skipped)
    words += std::format(" It did not run at {:g}: {}.", entry.value, entry.row.skip_reason);
  return std::string(trimmed(words));
}

std::vector<std::vector<std::string>> SweepReport::table() const {
  std::vector<std::vector<std::string>> rows{
      {"setting", "cell width", "build, sorted", "query", "queries a build", cost_name(), "tests/pair", ""}};
  for (std::size_t k = 0; k < points.size(); ++k) {
    const auto& [value, row, queries, cost, tied] = points[k];
    rows.push_back({setting(points[k]), row.cell_width > 0 ? std::format("{:.3g}", row.cell_width) : no_figure,
                    with_spread(row.sorted_build), with_spread(row.query), compact(queries), with_spread(cost),
                    compact(row.candidates_per_pair),
                    k == best ? "best"
                    : tied    ? "tied"
                              : ""});
  }
  return rows;
}

std::string SweepReport::csv() const {
  std::string csv = std::format("value,{},queries_per_build,cost_us,best\n", race_csv_headings());
  for (std::size_t k = 0; k < points.size(); ++k) {
    csv += std::format("{},{},{:g},{:.3f},{}\n", points[k].value, race_csv_fields(points[k].row), points[k].queries,
                       points[k].cost.median, k == best);
  }
  for (const SweepEntry& entry : skipped)
    csv += std::format("{},{},,,false\n", entry.value, race_csv_fields(entry.row));
  return csv;
}

}  // namespace cellglass
