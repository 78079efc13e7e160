#include "engine/lab/exercises/answers.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/device/stage_results.hpp"
#include "engine/lab/exercises/reader.hpp"

namespace cellglass::lab {
namespace {

/// The first few, between commas.
template <class TextOf>
std::string short_list(std::size_t count, const TextOf& text_of) {
  constexpr std::size_t most = 12;
  std::vector<std::string> texts(std::min(count, most));
  for (std::size_t k = 0; k < texts.size(); ++k) texts[k] = text_of(k);
  if (count > most) texts.push_back(std::format("and {} more", with_commas(count - most)));
  return joined(texts);
}

std::vector<RowExtent> rows_of(const ExerciseVariable& variable, const CaseValues& expected, std::size_t size) {
  if (!variable.offsets) return {{0, size, 1}};
  const CaseValue& offsets = expected[*variable.offsets];
  std::vector<RowExtent> rows;
  std::size_t first = 0;
  for (std::size_t k = 0; k <= offsets.size(); ++k) {
    const double end = k < offsets.size() ? offsets.at(k) : static_cast<double>(size);
    if (end < static_cast<double>(first) || end > static_cast<double>(size)) {
      throw InputError(std::format("{} must never fall, nor pass the size of {}", offsets.array.name, variable.name));
    }
    rows.push_back({first, static_cast<std::size_t>(end) - first, 1});
    first = static_cast<std::size_t>(end);
  }
  return rows;
}

std::optional<OutputDifference> difference_of(const CaseValue& expected, const CaseValue& actual,
                                              const Comparison& comparison, const std::vector<RowExtent>& rows) {
  const ArrayInfo array{.size = expected.size(), .width = expected.type.bytes(), .scalar = expected.type.scalar};
  const StageArgument argument{array, StageArgument::Access::write, comparison};
  const StageOutput outputs[] = {{argument, expected.array.bytes, rows}, {argument, actual.array.bytes, rows}};
  return first_difference({outputs, 1}, {outputs + 1, 1});
}

/// The first element of a row that is left over when the row is paired off with the one expected.
WrongElement stranger_in(const RowExtent& row, const CaseValue& expected, const CaseValue& actual) {
  const std::size_t end = row.first + row.count;
  std::multiset<std::string> missing;
  for (std::size_t k = row.first; k < end; ++k) missing.insert(expected.text_of(k));
  std::size_t stranger = end - 1;
  for (std::size_t k = row.first; k < end; ++k) {
    if (const auto match = missing.find(actual.text_of(k)); match != missing.end()) {
      missing.erase(match);
    } else {
      stranger = std::min(stranger, k);
    }
  }
  std::vector<std::string> names;
  std::ranges::unique_copy(missing, std::back_inserter(names));
  const std::string list = short_list(names.size(), [&](std::size_t k) { return names[k]; });
  WrongElement wrong{actual.name_of(stranger), names.size() == 1 ? list : "one of " + list, actual.text_of(stranger)};
  wrong.message = std::format("{} is {}, and should be {}.", wrong.element, wrong.actual, wrong.expected);
  if (row.count > 1) wrong.message += std::format(" Elements {} to {} may be in any order.", row.first, end - 1);
  return wrong;
}

std::optional<WrongElement> changed_input(const CaseValue& given, const CaseValue& actual) {
  const auto difference = difference_of(given, actual, {}, {});
  if (!difference) return std::nullopt;
  const std::size_t k = difference->place;
  WrongElement wrong{actual.name_of(k), given.text_of(k), actual.text_of(k)};
  wrong.message = std::format("{} was changed from {} to {}, but it is an input and must be left as it is.",
                              wrong.element, wrong.expected, wrong.actual);
  return wrong;
}

std::optional<WrongElement> wrong_output(const ExerciseVariable& variable, std::size_t which,
                                         const CaseValues* all_expected, const CaseValue& actual) {
  std::size_t unwritten = 0;
  while (unwritten < actual.size() && actual.is_written(unwritten)) ++unwritten;
  const CaseValue* expected = all_expected != nullptr && is_compared(variable) ? &(*all_expected)[which] : nullptr;
  const bool by_row = variable.comparison.rule == Comparison::Rule::same_set_in_each_row;
  if (expected != nullptr) {
    const std::vector<RowExtent> rows = rows_of(variable, *all_expected, actual.size());
    const auto difference = difference_of(*expected, actual, variable.comparison, rows);
    const std::size_t k = difference ? difference->place : 0;
    if (difference && by_row && rows[k].first + rows[k].count <= unwritten)
      return stranger_in(rows[k], *expected, actual);
    if (difference && !by_row && k < unwritten) {
      WrongElement wrong{actual.name_of(k), expected->text_of(k), actual.text_of(k)};
      wrong.message = std::format("{} is {}, and should be {}.", wrong.element, wrong.actual, wrong.expected);
      return wrong;
    }
  }
  if (unwritten == actual.size()) return std::nullopt;
  const bool has_one_answer = expected != nullptr && !by_row;
  WrongElement wrong{actual.name_of(unwritten), has_one_answer ? expected->text_of(unwritten) : "a value", "nothing"};
  wrong.message =
      wrong.element + " is never written" + (has_one_answer ? ", and should be " + wrong.expected : "") + '.';
  return wrong;
}

std::optional<WrongElement> failed_check(const ExerciseCheck& check, const CaseValue& actual,
                                         FormulaEvaluator& evaluator) {
  for (std::size_t k = 0; k < actual.size(); ++k) {
    std::string obstacle;
    try {
      if (evaluator.evaluate(check.holds, 0, k) != 0) continue;
    } catch (const InputError& error) {
      obstacle = std::format(" It could not be checked: {}.", error.what());
    }
    WrongElement wrong{actual.name_of(k), check.requirement, actual.text_of(k)};
    wrong.message = std::format("{} is {}, and should be {}.{}", wrong.element, wrong.actual, wrong.expected, obstacle);
    return wrong;
  }
  return std::nullopt;
}

}  // namespace

std::optional<WrongElement> first_wrong_element(const Exercise& exercise, const CaseSetUp& set_up,
                                                const CaseValues* expected, const CaseValues& actual) {
  const std::vector<ExerciseVariable>& variables = exercise.variables;
  std::optional<WrongElement> wrong;
  for (std::size_t k = 0; k < variables.size() && !wrong; ++k) {
    if (variables[k].role == ExerciseVariable::Role::input) wrong = changed_input(set_up.values[k], actual[k]);
  }
  for (std::size_t k = 0; k < variables.size() && !wrong; ++k) {
    if (variables[k].role == ExerciseVariable::Role::output) wrong = wrong_output(variables[k], k, expected, actual[k]);
  }
  FormulaEvaluator evaluator(actual, set_up.most_steps());
  for (const ExerciseCheck& check : exercise.checks) {
    if (!wrong) wrong = failed_check(check, actual[check.variable], evaluator);
  }
  return wrong;
}

std::vector<CaseInput> inputs_of(const Exercise& exercise, const CaseSetUp& set_up) {
  std::set<std::size_t> passed;
  for (const ExerciseLaunch& launch : exercise.launches)
    passed.insert(launch.arguments.begin(), launch.arguments.end());
  std::vector<CaseInput> inputs;
  for (const std::size_t k : passed) {
    const CaseValue& value = set_up.values[k];
    const ExerciseVariable& variable = exercise.variables[k];
    const bool is_given = value.size() > 0 ? value.is_written(0) : variable.role == ExerciseVariable::Role::input;
    if (!is_given) continue;
    const std::string list = short_list(value.size(), [&](std::size_t place) { return value.text_of(place); });
    inputs.push_back({variable.name, variable.size ? '[' + list + ']' : list});
  }
  return inputs;
}

}  // namespace cellglass::lab
