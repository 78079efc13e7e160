// Reads an exercise's folder, whether it is built in or on disk.
#pragma once

#include "engine/lab/exercises/exercise.hpp"

namespace cellglass::lab {

constexpr std::size_t most_exercise_bytes = 256 << 20;  ///< in all its files

/// The bytes of a file, by its path within the folder, or nothing if there is no such file.
using ExerciseFolder = std::function<std::optional<std::string>(const std::string& name)>;

/// `origin` names the folder in messages. Throws InputError with the file, the line and the cause.
Exercise read_exercise(const ExerciseFolder& folder, const Path& origin);

/// Where a students' copy keeps one of the reference's outputs. The case is counted from 0.
std::string stored_output_name(std::size_t which_case, const ExerciseVariable& variable);
/// Whether it is compared with the reference's, and so has to be stored.
bool is_compared(const ExerciseVariable& variable);

/// Whether an exercise may be called this.
bool is_exercise_name(std::string_view name);

}  // namespace cellglass::lab
