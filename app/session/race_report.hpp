// A race's result in words, for the window and the terminal alike.
#pragma once

#include "engine/analysis/race.hpp"

namespace cellglass {

/// A row of headings, and then one for each structure that ran.
std::vector<std::vector<std::string>> race_table(const RaceResult& result);
/// The recommendation, Verlet's break-even, and why any structure did not run.
std::string race_verdict(const RaceResult& result);

}  // namespace cellglass
