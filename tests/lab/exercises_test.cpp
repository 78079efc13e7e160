#include <future>

#include "engine/lab/exercises/answers.hpp"
#include "engine/lab/exercises/reader.hpp"
#include "engine/lab/native.hpp"
#include "tests/lab/exercise_mistakes.hpp"
#include "tests/lab/exercise_oracles.hpp"
#include "tests/support/support.hpp"

namespace cellglass::lab {
namespace {

std::string account_of(const Marking& marking) {
  std::string text = marking.failed_case ? "case: " + marking.failed_case->name : "";
  for (const Finding& finding : marking.findings)
    text += std::string("\n") + name_of(finding.kind) + " at " + std::to_string(finding.line) + ": " + finding.message;
  if (marking.failed_case && marking.failed_case->wrong) text += '\n' + marking.failed_case->wrong->message;
  for (const GoalResult& goal : marking.goals) text += '\n' + goal.text + " = " + std::to_string(goal.measured);
  return text;
}

std::string line_numbered(const std::string& source, int number) {
  std::istringstream lines(source);
  std::string line;
  while (number-- > 0) std::getline(lines, line);
  return line;
}

bool is_explained(const Mistake& mistake, const std::string& source, const Marking& marking) {
  const auto shows_sign = [&](const std::string& text) { return text.find(mistake.sign) != std::string::npos; };
  if (mistake.kind == "slow")
    return std::ranges::any_of(marking.goals, [&](const auto& goal) { return !goal.reached && shows_sign(goal.text); });
  if (mistake.kind == "wrong")
    return marking.findings.empty() && marking.failed_case && shows_sign(marking.failed_case->wrong->message);
  return std::ranges::any_of(marking.findings, [&](const Finding& finding) {
    return name_of(finding.kind) == mistake.kind && finding.line > 0 && shows_sign(line_numbered(source, finding.line));
  });
}

void expect_explained(const Marker& marker, const Mistake& mistake) {
  std::string source = solution_text(marker.exercise());
  const std::size_t at = source.find(mistake.before, source.find("\n\n"));
  ASSERT_NE(at, std::string::npos) << mistake.before;
  source.replace(at, mistake.before.size(), mistake.after);
  const Marking marking = marker.mark(source);
  EXPECT_EQ(marking.passed, mistake.kind == "slow") << mistake.before;
  EXPECT_TRUE(is_explained(mistake, source, marking)) << mistake.before << '\n' << account_of(marking);
}

void expect_agreement_with_host(const Marker& marker) {
  const Scratch scratch;
  marker.write_students_copy(scratch.path());
  const Exercise copy = load_exercise(scratch.path().string());
  for (std::size_t k = 0; k < copy.cases.size(); ++k) {
    if (copy.cases[k].use == ExerciseCase::Use::full_size) continue;
    const CaseSetUp set_up = set_up_case(copy, copy.cases[k]);
    CaseValues reference = set_up.values;
    for (std::size_t v = 0; v < reference.size(); ++v) {
      if (is_compared(copy.variables[v])) reference[v].restore(copy.files, stored_output_name(k, copy.variables[v]));
    }
    const auto wrong = first_wrong_element(copy, set_up, &reference, solved_on_host(copy.name, set_up.values));
    EXPECT_FALSE(wrong) << set_up.name << ": " << wrong->message;
  }
}

using BuiltInExercise = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(, BuiltInExercise, testing::ValuesIn(built_in_exercises()), [](const auto& test) {
  std::string name = test.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST_P(BuiltInExercise, PassesItsReferenceFailsItsStarterAndExplainsTypicalMistakes) {
  const Marker marker(load_exercise(GetParam()));
  const Exercise& exercise = marker.exercise();
  EXPECT_EQ(exercise_named_in(starter_text(exercise)), GetParam());
  EXPECT_GE(exercise.hints.size(), 2U);

  auto mistakes = std::async(std::launch::async, [&] {
    int count = 0;
    for (const Mistake& mistake : typical_mistakes) {
      if (mistake.exercise != exercise.name) continue;
      expect_explained(marker, mistake);
      count += mistake.kind != "slow" ? 1 : 0;
    }
    return count;
  });
  const Marking solved = marker.mark(solution_text(exercise)), started = marker.mark(starter_text(exercise));
  EXPECT_TRUE(solved.passed && solved.findings.empty()) << account_of(solved);
  EXPECT_EQ(solved.warnings, "");
  EXPECT_EQ(solved.goals_reached(), 3U) << account_of(solved);
  EXPECT_EQ(solved.costs_case, "a typical input");
  EXPECT_FALSE(started.passed);
  EXPECT_TRUE(started.findings.empty() && started.failed_case) << account_of(started);
  expect_agreement_with_host(marker);
  EXPECT_GE(mistakes.get(), 3);
}

TEST_P(BuiltInExercise, RunsAtFullSizeOnAGpu) {
  if (native_architecture() == 0) GTEST_SKIP() << "there is no GPU";
  const Marker marker(load_exercise(GetParam()), {.natively = true});
  const Marking solved = marker.mark(solution_text(marker.exercise()));
  ASSERT_TRUE(solved.passed && solved.native) << account_of(solved);
  EXPECT_GT(solved.native->microseconds, 0);
  EXPECT_GT(solved.native->reference_microseconds, 0);
}

/// The first complaint about the host's answer to a case, once `spoil` has changed it.
std::string complaint_about(const std::string& name, const std::string& case_name,
                            const std::function<void(OracleData&)>& spoil) {
  const Exercise exercise = load_exercise(name);
  const CaseSetUp set_up = set_up_case(exercise, *std::ranges::find(exercise.cases, case_name, &ExerciseCase::name));
  const CaseValues expected = solved_on_host(name, set_up.values);
  CaseValues actual = expected;
  OracleData data(actual);
  spoil(data);
  const auto wrong = first_wrong_element(exercise, set_up, &expected, actual);
  return wrong ? wrong->message : "";
}

TEST(BuiltInExercises, RefuseOrdersThatNoCorrectKernelCouldGive) {
  using testing::HasSubstr;
  const auto swap = [](const char* array, int a, int b) {
    return [=](OracleData& d) {
      const double first = d.real(array, a);
      d.put(array, a, d.real(array, b));
      d.put(array, b, first);
    };
  };
  const std::string two_cells = "only the first and the last cell", one_cell = "everything in one cell";
  EXPECT_EQ(complaint_about("fill", two_cells, swap("content", 0, 19)), "");
  EXPECT_EQ(complaint_about("fill", two_cells, swap("content", 19, 20)),
            "content[19] is 39, and should be 0. Elements 0 to 19 may be in any order.");
  EXPECT_THAT(complaint_about("fill", two_cells, [](OracleData& d) { d.put("content", 1, 38); }),
              HasSubstr("content[1] is 38, and should be 36."));
  EXPECT_EQ(complaint_about("slot-table", one_cell, [](OracleData& d) { d.put("table", 5, 17); }), "");
  EXPECT_THAT(complaint_about("slot-table", one_cell, [](OracleData& d) { d.put("table", 69, 299); }),
              HasSubstr("table[69] is 299, and should be a particle that no earlier slot holds"));
  EXPECT_THAT(complaint_about("slot-table", one_cell, [](OracleData& d) { d.put("table", 69, 300); }),
              HasSubstr("table[69] is 300"));
  EXPECT_THAT(complaint_about("block-map", "everything in one block", swap("table", 0, 1)), HasSubstr("can reach"));
  EXPECT_THAT(complaint_about("block-map", "everything in one block", swap("numbers", 0, 1)),
              HasSubstr("numbers[0] is -1"));
}

}  // namespace
}  // namespace cellglass::lab
