// Marks students' files against one exercise.
#pragma once

#include <memory>

#include "engine/lab/compiler.hpp"
#include "engine/lab/costs.hpp"
#include "engine/lab/exercises/exercise.hpp"

namespace cellglass::lab {

/// The first element that is not as it should be.
struct WrongElement {
  std::string element;           ///< such as "counts[3]"
  std::string expected, actual;  ///< such as "2" and "nothing"
  std::string message;           ///< one sentence with all three
};

struct CaseInput {
  std::string name;    ///< such as "n" or "keys"
  std::string values;  ///< such as "5" or "[3, 0, 3]"; a long array is cut short
};

struct FailedCase {
  std::string name;  ///< such as "everything in one cell"
  std::vector<CaseInput> inputs;
  std::optional<WrongElement> wrong;  ///< absent if there are only findings
};

struct GoalResult {
  std::string text;
  double measured = 0, bound = 0;
  bool is_upper_bound = true;
  bool reached = false;
};

struct NativeTime {
  std::string device, case_name;
  double microseconds = 0;
  std::optional<double> reference_microseconds;  ///< absent for a students' copy, whose outputs there are not compared
};

struct Marking {
  bool passed = false;            ///< every case is right, with no finding
  std::vector<Finding> findings;  ///< a missing kernel or a wrong signature is a compile error
  std::string warnings;           ///< the compiler's
  /// Cases run from the smallest to the largest, and marking stops at the first that fails.
  std::optional<FailedCase> failed_case;
  std::size_t cases_passed = 0, cases = 0;

  /// These four are of the case that failed, or else of the exercise's case for costs.
  std::string costs_case;
  Costs costs;
  std::map<int, Costs> line_costs;
  std::string output;  ///< from printf

  std::vector<GoalResult> goals;     ///< the easiest first; empty unless it passed
  std::optional<NativeTime> native;  ///< if it was asked for and passed, and the exercise has a full-size case

  std::size_t goals_reached() const;
};

struct MarkOptions {
  bool natively = false;  ///< a file that passes in the interpreter is also run at full size on the GPU
  WorkerProgram worker;
};

class Marker {
 public:
  /// Makes the inputs and runs the reference, once. Throws InputError if the exercise is at fault, and DeviceError if
  /// `natively` is asked for without a GPU.
  explicit Marker(Exercise exercise, const MarkOptions& options = {});

  const Exercise& exercise() const;

  /// Whatever is wrong with the source is in the result. Calls may run on several threads at once.
  Marking mark(std::string_view source) const;

  /// Writes the exercise with the reference's outputs in place of its source. The folder must be new or empty.
  void write_students_copy(const Path& folder) const;

 private:
  struct Prepared;
  std::shared_ptr<const Prepared> prepared_;
};

}  // namespace cellglass::lab
