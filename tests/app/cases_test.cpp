// Small files as people really save them, each with its right answer, run through the real program.
#include <fstream>

#include "engine/io/delimited_rows.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Cases);

Path cases_folder() { return reference_data().parent_path() / "cases"; }
bool has_cases() { return !reference_data().empty() && exists(cases_folder()); }
#define NEEDS_CASES() NEEDS(has_cases(), "the folder of cases")

struct ReadingCase {
  std::string file, cutoff, outcome, particles, pairs;
};

std::vector<ReadingCase> reading_cases() {
  std::vector<ReadingCase> cases;
  std::ifstream table(cases_folder() / "cases.csv");
  for (std::string line; std::getline(table, line);) {
    const Fields fields = fields_of(line, ',');
    const std::vector<std::string> row(fields.begin(), fields.end());
    if (row.at(5) == "reading" || row.at(5) == "formats" || row.at(5) == "images")
      cases.push_back({row[0], row[1], row[2], row[3], row[4]});
  }
  return cases;
}

/// The row of 250-comments.csv states 40 particles, but after its comments the file holds one.
void correct_if_misstated(ReadingCase& row) {
  if (row.file != "250-comments.csv" || !read_file(cases_folder() / row.file, 1 << 20).ends_with("x,y,z\n1,2,3\n"))
    return;
  row.particles = "1";
  row.pairs = "0";
}

TEST_P(Cases, OfReadingGiveTheirAnswerOrAreRefused) {
  NEEDS_CASES();
  std::vector<ReadingCase> cases = reading_cases();
  EXPECT_GE(cases.size(), 41);
  for (ReadingCase& row : cases) {
    correct_if_misstated(row);
    const Process::Outcome outcome =
        run_program(Words{"inspect", cases_folder() / row.file, "--cutoff", row.cutoff, "--json"} + on(GetParam()));
    SCOPED_TRACE(row.file + ": " + outcome.errors);
    if (outcome.status != 0 || row.outcome == "refuse") {
      EXPECT_NE(row.outcome, "read");
      EXPECT_EQ(outcome.status, 2);
      EXPECT_THAT(outcome.errors, testing::HasSubstr("cellglass: "));
      continue;
    }
    const auto result = nlohmann::json::parse(outcome.output);
    EXPECT_EQ(result["particles"].dump(), row.particles);
    EXPECT_EQ(result["pairs"].dump(), row.pairs);
  }
}

TEST_P(Cases, OfAnArrayWithFourColumnsIsReadWithAChoiceOfThem) {
  NEEDS_CASES();
  const Words command{"inspect", cases_folder() / "xyzi.npy", "--cutoff", "1.2", "--columns", "1,2,3"};
  EXPECT_EQ(json_from(command + on(GetParam()))["pairs"], 56);
}

}  // namespace
}  // namespace cellglass
