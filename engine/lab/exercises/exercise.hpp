// An exercise: what a student is asked to write, how it is launched, and what counts as right.
#pragma once

#include <map>
#include <optional>

#include "engine/device/stage.hpp"
#include "engine/io/files.hpp"
#include "engine/lab/exercises/formula.hpp"

namespace cellglass::lab {

struct ElementType {
  std::string_view name;  ///< as CUDA C++ spells it
  ScalarType scalar = ScalarType::i32;
  int components = 1;

  std::size_t bytes() const { return size_of(scalar) * components; }
};

/// Where a variable's first value comes from. With neither, it starts uninitialised.
struct ValueSource {
  std::optional<Formula> formula;
  std::string file;  ///< an .npy file of the folder
};

/// A number or an array. Its formulas may mention the variables before it.
struct ExerciseVariable {
  enum class Role : std::uint8_t { input, output, scratch };

  std::string name;
  ElementType type;
  Role role = Role::input;
  std::optional<Formula> size;  ///< of an array, in elements
  ValueSource value;
  Comparison comparison;               ///< without its rows
  std::optional<std::size_t> offsets;  ///< the variable that says where each row starts
};

struct ExerciseLaunch {
  std::string kernel;
  Formula grid, block, shared_bytes;
  std::vector<std::size_t> arguments;  ///< among the variables
};

/// What must be true of each element of an output for which there are several right answers.
struct ExerciseCheck {
  std::size_t variable = 0;
  Formula holds;
  std::string requirement;  ///< in words
};

struct ExerciseCase {
  enum class Use : std::uint8_t { test, costs, full_size };

  std::string name;
  Use use = Use::test;
  std::map<std::size_t, ValueSource> values;  ///< by variable, in place of its own
};

struct CostGoal {
  std::string text;
  Formula measure;  ///< of the variables, and after them the cost counters and lanes_active
  bool is_upper_bound = true;
  double bound = 0;
};

/// Bytes, by their path within the folder.
using ExerciseFiles = std::map<std::string, std::string, std::less<>>;

struct Exercise {
  std::string name, title, statement;
  std::vector<std::string> hints;
  std::uint64_t seed = 1;
  std::uint64_t most_instructions = 0;  ///< warp instructions, in all the interpreted cases together
  std::vector<ExerciseVariable> variables;
  std::vector<ExerciseLaunch> launches;
  std::vector<ExerciseCheck> checks;
  std::vector<ExerciseCase> cases;
  std::vector<CostGoal> goals;  ///< the easiest first
  ExerciseFiles files;

  /// False for a students' copy, which holds the reference's outputs in its place.
  bool has_reference() const { return files.contains("reference.cu"); }
};

/// The names, in teaching order.
std::vector<std::string> built_in_exercises();

/// A built-in exercise or, failing that, a folder. Throws InputError with the file, the line and the cause.
Exercise load_exercise(const std::string& name_or_folder);

/// The NAME in a line "// cellglass exercise: NAME". It is a plain word, never a path.
std::optional<std::string> exercise_named_in(std::string_view source);

/// A file for a student: that line, the statement, and the starter.
std::string starter_text(const Exercise& exercise);
/// The same with the reference. Throws InputError for a students' copy.
std::string solution_text(const Exercise& exercise);

}  // namespace cellglass::lab
