// The race as bars, and a sweep as curves on logarithmic axes.
#pragma once

#include "app/jobs/sweep_report.hpp"
#include "app/panels/charts/chart.hpp"
#include "app/render/palette.hpp"

namespace cellglass::chart {

inline glm::vec4 build_colour() { return kernel_colour("count"); }
inline glm::vec4 query_colour() { return kernel_colour("interact"); }
inline constexpr const char* error_mark_meaning = "median, and fastest to slowest run";
/// "412 µs (405 µs to 431 µs)".
inline std::string with_range(const RaceTime& time) {
  return std::format("{} ({} to {})", fine_time(time.median), fine_time(time.low), fine_time(time.high));
}

/// `like_for_like` ranks the plain kernels alone, if any others ran.
void draw_race_bars(Context& context, const RaceReport& report, bool like_for_like, Area area);
/// An empty lane for each structure. If a race is under way, those before `in_hand` have been timed.
void draw_starting_lanes(Context& context, const std::optional<std::string>& in_hand, Area area);

void draw_sweep_curves(Context& context, const SweepReport& sweep, Area area);

}  // namespace cellglass::chart
