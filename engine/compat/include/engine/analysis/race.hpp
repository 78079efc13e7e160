// Deprecated: include engine/benchmark/race.hpp.
#pragma once

#include "engine/benchmark/race.hpp"

namespace cellglass {

using Course [[deprecated("use RaceInput")]] = RaceInput;
using Lap [[deprecated("use RaceTime")]] = RaceTime;

/// RaceEntry, with its `skip_reason` called `excuse`.
struct RaceRow {
  std::string structure;
  double cell_size = 1;
  std::string excuse;
  RaceTime build, sorted_build, query;
  std::size_t bytes = 0;
  std::uint64_t pairs = 0;
  double candidates_per_pair = 0;
  bool verified = false;

  double cost(double queries_per_build) const { return build.median + queries_per_build * query.median; }

  static RaceRow of(const RaceEntry& e) {
    return {e.structure, e.cell_size, e.skip_reason,         e.build,   e.sorted_build, e.query,
            e.bytes,     e.pairs,     e.candidates_per_pair, e.verified};
  }
};

struct RaceResult {
  std::vector<RaceRow> rows;
  std::optional<double> verlet_break_even;
  Index particles_checked = 0;
  std::string device;
};

struct SweepPoint {
  double value;
  RaceRow row;
};

[[deprecated("use run_race")]] inline RaceResult race(const RaceInput& input, double queries_per_build,
                                                      const Progress& progress) {
  const RaceReport report = run_race(input, queries_per_build, progress);
  RaceResult result{{}, report.verlet_break_even, report.particles_checked, report.device};
  for (const RaceEntry& entry : report.rows) result.rows.push_back(RaceRow::of(entry));
  return result;
}

[[deprecated("use run_sweep")]] inline std::vector<SweepPoint> sweep(const RaceInput& input, SweepOver variable,
                                                                     const Progress& progress) {
  std::vector<SweepPoint> points;
  for (const SweepEntry& entry : run_sweep(input, variable, progress))
    points.push_back({entry.value, RaceRow::of(entry.row)});
  return points;
}

}  // namespace cellglass
