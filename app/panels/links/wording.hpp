// The words for what is pointed at, which are the same in every view.
#pragma once

#include "app/session/snapshot.hpp"

namespace cellglass {

/// "1 cell", or "1,200 cells".
std::string number_of(std::uint64_t count, std::string_view noun);
/// "id 7, at index 12".
std::string name_particle(ParticleId id, Index index);
/// "cell (2, 0, 5)", or "cell (2, 0)" in 2D.
std::string name_cell(Cell cell, int dimensions);
/// To follow "12 particles" or "12 cells": "with 54 to 55 hits", "with speed in [1, 1.5)" or "holding 3 particles".
std::string name_range(const Pointer& range);

/// A few short lines on what the device found, the first of which names it. None if it is nothing that exists.
std::vector<std::string> describe_lit(const Pointer& at, const SessionSnapshot& session);

}  // namespace cellglass
