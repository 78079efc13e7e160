// What the lab's commands share about exercises.
#pragma once

#include "engine/lab/exercises/exercise.hpp"

namespace cellglass {

/// The files that it was read from, which no output may replace. `given` is its name or folder.
std::vector<Path> exercise_inputs(const std::string& given, const lab::Exercise& exercise);

}  // namespace cellglass
