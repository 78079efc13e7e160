// A race's result in words, for the window and the terminal alike.
#pragma once

#include "engine/benchmark/race.hpp"

namespace cellglass {

/// The steps that a scene takes before `cellglass race`, unless it is told otherwise. The melt needs over 1,000.
inline constexpr std::uint64_t usual_warm_up = 1500;

/// "tuned", "plain", or "plain build, tuned query".
std::string kernels_of(const RaceEntry& row);
/// A row of headings, one for each structure that ran, and then the plain twin of each that ran tuned kernels.
std::vector<std::vector<std::string>> race_table(const RaceReport& result);
/// The winner or the tie, the same like for like, Verlet's break-even, what was checked, and why any did not run.
std::string race_verdict(const RaceReport& result);

}  // namespace cellglass
