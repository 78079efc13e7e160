// A race's result in words, for the window and the terminal alike.
#pragma once

#include "engine/benchmark/race.hpp"

namespace cellglass {

/// The steps that a scene takes before `cellglass race`, unless it is told otherwise. The melt needs over 1,000.
inline constexpr std::uint64_t usual_warm_up = 1500;

/// The median, ± half the range.
std::string with_spread(const RaceTime& time);
/// "tuned", "plain", or "plain build, tuned query".
std::string kernels_of(const RaceEntry& row);
/// A row of headings, one for each structure that ran, and then the plain twin of each that ran tuned kernels.
std::vector<std::vector<std::string>> race_table(const RaceReport& result);
/// The winner or the tie, the same like for like, Verlet's break-even, what was checked, and why any did not run.
std::string race_verdict(const RaceReport& result);
/// Of rows in rising order of cost: which wins and by how much, or which are tied.
std::string race_standing(const std::vector<RaceEntry>& rows, double queries_per_build);
/// The plain twin of a row that ran tuned kernels, or null.
const RaceEntry* plain_twin(const RaceReport& result, const RaceEntry& row);

/// The columns that race_csv() and a sweep's CSV share, and one row's fields for them. Times are in microseconds.
std::string race_csv_headings();
std::string race_csv_fields(const RaceEntry& row);
/// Every row and plain twin, with those that did not run.
std::string race_csv(const RaceReport& result);

}  // namespace cellglass
