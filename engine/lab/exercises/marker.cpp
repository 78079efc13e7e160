#include "engine/lab/exercises/marker.hpp"

#include <algorithm>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/lab/exercises/answers.hpp"
#include "engine/lab/exercises/reader.hpp"
#include "engine/lab/interpreter.hpp"
#include "engine/lab/native.hpp"

namespace cellglass::lab {

struct ReadyCase {
  std::size_t number = 0;  ///< among the exercise's cases
  CaseSetUp set_up;
  std::optional<CaseValues> expected;
  std::optional<double> reference_microseconds;
};

namespace {

/// What the launches of one case did.
struct CaseRun {
  CaseValues values;
  RunReport report;
  NativeTime time;
};

CaseRun interpret_case(const Exercise& exercise, const CaseSetUp& set_up, const CompiledFile& file,
                       std::uint64_t& instructions_left) {
  CaseRun run{set_up.values};
  RunReport& all = run.report;
  for (const KernelCall& call : calls_of(exercise, set_up, file, run.values)) {
    if (!all.findings.empty()) {
      all.finished = false;
      break;
    }
    RunReport one;
    try {
      one = interpret(file.module, call, {.most_instructions = instructions_left, .most_seconds = 20});
    } catch (const InputError& error) {  // such as a block that is too large for the kernel's __launch_bounds__
      one = {.findings = {{.kind = Finding::Kind::compile_error, .message = error.what()}}, .finished = false};
    }
    instructions_left -= std::min(instructions_left, one.costs.warp_instructions);
    if (instructions_left == 0 && !one.finished && one.findings.back().kind == Finding::Kind::too_long) {
      one.findings.back().message = std::format(
          "The kernel was still running here when it had used the exercise's {} warp instructions. Check that every "
          "loop's condition can become false, and that no thread does far more work than it needs to.",
          with_commas(exercise.most_instructions));
    }
    all.findings = std::move(one.findings);
    all.finished = one.finished;
    all.costs += one.costs;
    for (const auto& [line, costs] : one.line_costs) all.line_costs[line] += costs;
    all.output += one.output;
  }
  return run;
}

CaseRun run_case_natively(const Exercise& exercise, const CaseSetUp& set_up, const CompiledFile& file,
                          const WorkerProgram& worker) {
  CaseRun run{set_up.values};
  NativeReport native = run_natively(file.ptx, calls_of(exercise, set_up, file, run.values), {.worker = worker});
  for (CaseValue& value : run.values) value.array.initialised.clear();
  run.report.finished = native.findings.empty();
  run.report.findings = std::move(native.findings);
  run.time = {native.device, set_up.name, native.microseconds};
  return run;
}

std::vector<GoalResult> goals_of(const Exercise& exercise, const CaseSetUp& set_up, const Costs& costs) {
  CaseValues values = set_up.values;
  const auto add = [&](const std::string& name, double number) {
    CaseValue& value = values.emplace_back(name, ElementType{"double", ScalarType::f64}, 1);
    value.set(0, 0, number);
    value.array.initialised.clear();
  };
  for (const CostCounter& counter : cost_counters) add(counter.name, static_cast<double>(costs.*counter.count));
  add("lanes_active", costs.lanes_active());
  FormulaEvaluator evaluator(values, set_up.most_steps());
  std::vector<GoalResult> results;
  for (const CostGoal& goal : exercise.goals) {
    const double measured = evaluator.evaluate(goal.measure);
    const bool is_within = goal.is_upper_bound ? measured <= goal.bound : measured >= goal.bound;
    const bool is_finite = std::isfinite(measured);
    results.push_back({goal.text, is_finite ? measured : 0, goal.bound, goal.is_upper_bound, is_finite && is_within});
  }
  return results;
}

void refuse_findings(const std::vector<Finding>& findings) {
  if (findings.empty()) return;
  throw InputError(std::format("reference.cu, line {}: {}", findings[0].line, findings[0].message));
}

}  // namespace

struct Marker::Prepared {
  Exercise exercise;
  CompileOptions compiling;
  std::vector<ReadyCase> cases;  ///< those that are interpreted, from the smallest
  std::optional<ReadyCase> full_size;

  Prepared(Exercise given, const MarkOptions& options)
      : exercise(std::move(given)), compiling(compile_options_for(exercise)) {
    compiling.worker = options.worker;
    if (options.natively) {
      const int architecture = native_architecture(options.worker);
      if (architecture == 0)
        throw DeviceError("there is no GPU to run on; without one, kernels can only be interpreted");
      compiling.architecture = std::min(compiling.architecture, architecture);
    }
    std::string place = std::format("the exercise '{}'", exercise.name);
    try {
      const CompiledFile reference =
          exercise.has_reference() ? compiled(exercise.files.at("reference.cu")) : CompiledFile();
      refuse_findings(reference.findings);
      std::uint64_t instructions_left = exercise.most_instructions;
      for (std::size_t k = 0; k < exercise.cases.size(); ++k) {
        place = std::format("the exercise '{}', case '{}'", exercise.name, exercise.cases[k].name);
        if (exercise.cases[k].use != ExerciseCase::Use::full_size) {
          cases.push_back(make_ready(k, reference, instructions_left));
        } else if (options.natively) {
          full_size = make_ready(k, reference, instructions_left);
        }
      }
    } catch (const InputError& error) {
      throw InputError(std::format("{}: {}", place, error.what()));
    }
    std::ranges::stable_sort(cases, {}, [](const ReadyCase& one) { return one.set_up.bytes(); });
  }

  CompiledFile compiled(std::string_view source) const { return compile_for(exercise, source, compiling); }

  ReadyCase make_ready(std::size_t number, const CompiledFile& reference, std::uint64_t& instructions_left) const {
    ReadyCase ready{number, set_up_case(exercise, exercise.cases[number])};
    const CaseSetUp& set_up = ready.set_up;
    const bool is_full_size = set_up.use == ExerciseCase::Use::full_size;
    if (exercise.has_reference()) {
      CaseRun run = is_full_size ? run_case_natively(exercise, set_up, reference, compiling.worker)
                                 : interpret_case(exercise, set_up, reference, instructions_left);
      refuse_findings(run.report.findings);
      for (const CaseValues* expected : std::initializer_list<const CaseValues*>{nullptr, &run.values}) {
        if (const auto wrong = first_wrong_element(exercise, set_up, expected, run.values))
          throw InputError("after reference.cu has run, " + wrong->message);
      }
      ready.expected = std::move(run.values);
      ready.reference_microseconds = run.time.microseconds;
    } else if (!is_full_size) {
      ready.expected = set_up.values;
      for (std::size_t k = 0; k < exercise.variables.size(); ++k) {
        if (is_compared(exercise.variables[k]))
          (*ready.expected)[k].restore(exercise.files, stored_output_name(number, exercise.variables[k]));
      }
    }
    // A goal's faulty formula is then the exercise's error, and never a student's.
    if (set_up.use == ExerciseCase::Use::costs) goals_of(exercise, set_up, {});
    return ready;
  }

  /// Returns whether the run was right, and otherwise says why in `marking`.
  bool judge(const ReadyCase& ready, const CaseRun& run, Marking& marking) const {
    std::optional<WrongElement> wrong;
    if (run.report.finished)
      wrong = first_wrong_element(exercise, ready.set_up, ready.expected ? &*ready.expected : nullptr, run.values);
    if (!wrong && run.report.findings.empty()) return true;
    marking.findings = run.report.findings;
    marking.failed_case = {ready.set_up.name, inputs_of(exercise, ready.set_up), wrong};
    return false;
  }
};

std::size_t Marking::goals_reached() const { return std::ranges::count(goals, true, &GoalResult::reached); }

Marker::Marker(Exercise exercise, const MarkOptions& options)
    : prepared_(std::make_shared<const Prepared>(std::move(exercise), options)) {}

const Exercise& Marker::exercise() const { return prepared_->exercise; }

Marking Marker::mark(std::string_view source) const {
  const CompiledFile file = prepared_->compiled(source);
  Marking marking{.findings = file.findings,
                  .warnings = file.warnings,
                  .cases = prepared_->cases.size() + (prepared_->full_size ? 1 : 0)};
  if (!file.findings.empty()) return marking;

  const CaseSetUp* costed = nullptr;
  std::uint64_t instructions_left = exercise().most_instructions;
  for (const ReadyCase& ready : prepared_->cases) {
    CaseRun run = interpret_case(exercise(), ready.set_up, file, instructions_left);
    const bool is_right = prepared_->judge(ready, run, marking);
    if (!is_right || costed == nullptr || costed->use != ExerciseCase::Use::costs) {
      costed = &ready.set_up;
      marking.costs_case = costed->name;
      marking.costs = run.report.costs;
      marking.line_costs = std::move(run.report.line_costs);
      marking.output = std::move(run.report.output);
    }
    if (!is_right) return marking;
    ++marking.cases_passed;
  }
  if (const std::optional<ReadyCase>& ready = prepared_->full_size) {
    const CaseRun run = run_case_natively(exercise(), ready->set_up, file, prepared_->compiling.worker);
    if (!prepared_->judge(*ready, run, marking)) return marking;
    ++marking.cases_passed;
    marking.native = run.time;
    marking.native->reference_microseconds = ready->reference_microseconds;
  }
  marking.passed = true;
  if (costed != nullptr) marking.goals = goals_of(exercise(), *costed, marking.costs);
  return marking;
}

void Marker::write_students_copy(const Path& folder) const {
  ExerciseFiles files = exercise().files;
  files.erase("reference.cu");
  for (const ReadyCase& ready : prepared_->cases) {
    for (std::size_t k = 0; k < exercise().variables.size(); ++k) {
      const ExerciseVariable& variable = exercise().variables[k];
      if (is_compared(variable)) files[stored_output_name(ready.number, variable)] = (*ready.expected)[k].stored();
    }
  }
  // What is written must be within the reader's limits.
  read_exercise(
      [&](const std::string& name) { return files.contains(name) ? std::optional(files[name]) : std::nullopt; },
      folder);
  std::error_code error;
  if (exists(folder, error) && !(is_directory(folder, error) && is_empty(folder, error)))
    throw InputError(std::format("cannot write {}: it exists already; name a new or empty folder", folder.string()));
  create_directories(folder / "expected", error);
  if (error) throw InputError(std::format("cannot write {}: {}", folder.string(), error.message()));
  for (const auto& [name, bytes] : files) write_file(folder / name, bytes, Overwrite::refuse);
}

}  // namespace cellglass::lab
