// What a sweep comes to: the cost at each point, the best of them, and the same in words.
#pragma once

#include "engine/benchmark/race.hpp"

namespace cellglass {

struct SweepReport {
  struct Point {
    double value;
    RaceEntry row;
    double queries;     ///< for each build
    RaceTime cost;      ///< of a sorted build and its queries or, for a skin, of one query and its share of a build
    bool tied = false;  ///< with the best, within the noise
  };

  SweepOver over = SweepOver::cell_size;
  std::vector<Point> points;  ///< those that ran, by rising value
  std::vector<SweepEntry> skipped;
  std::optional<std::size_t> best;  ///< nothing if no point ran, or the structure does not have the setting
  double queries_per_build = 1;
  double stride = 0;
  std::optional<std::uint64_t> step;

  /// `fastest_stride` is how far the fastest particle moves in a step, in cutoffs. Unless it is 0, it is what decides
  /// how many queries a skin lasts for.
  SweepReport(const std::vector<SweepEntry>& entries, SweepOver variable, double queries, double fastest_stride);

  bool estimates_rebuilds() const { return over == SweepOver::skin && stride > 0; }
  /// "cell size 0.5", "skin 0.12" or "8,000 particles": what to set, to get this point.
  std::string setting(const Point& point) const;
  /// What Point::cost is of.
  std::string cost_name() const;
  std::string headline() const;
  /// What ran, how the best was chosen, and why any point did not run.
  std::string notes() const;
  /// A row of headings, and one for each point that ran.
  std::vector<std::vector<std::string>> table() const;
  std::string csv() const;
};

/// "cell width (cutoffs)", "skin (cutoffs)" or "particles".
const char* sweep_axis_name(SweepOver over);

}  // namespace cellglass
