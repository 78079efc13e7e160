// Each planted fault is found, as its kind and at its lines, and compute-sanitizer blames no other line.
#include <gmock/gmock.h>

#include <set>

#include "tests/lab/specimens.hpp"

namespace cellglass::lab {
namespace {

void expect_the_planted_finding(const Specimen& specimen, const Finding& finding) {
  EXPECT_EQ(name_of(finding.kind), specimen.finds);
  if (finding.kind != Finding::Kind::race) {
    EXPECT_EQ(std::pair(finding.line, finding.other_line), std::pair(specimen.line, specimen.other_line));
    return;
  }
  // Either access of a race may come first.
  EXPECT_EQ(std::minmax(finding.line, finding.other_line), std::minmax(specimen.line, specimen.other_line));
  EXPECT_THAT(finding.message, testing::HasSubstr(finding.element));
  EXPECT_THAT(finding.element, testing::Not(testing::IsEmpty()));
  ASSERT_EQ(finding.threads.size(), 2U);
  EXPECT_FALSE(finding.threads[0].block == finding.threads[1].block &&
               finding.threads[0].thread == finding.threads[1].thread);
}

void expect_no_other_line_blamed(const Specimen& specimen, const Recorded& verdict) {
  EXPECT_EQ(verdict.words.at(0), specimen.settings.at("tool"));
  if (verdict.words.at(1) == "silent") return;
  const std::set lines{std::to_string(specimen.line),
                       std::to_string(specimen.other_line != 0 ? specimen.other_line : specimen.line)};
  EXPECT_EQ(std::set(verdict.words.begin() + 1, verdict.words.end()), lines);
}

TEST(PlantedFaults, AreFoundWhereTheyWerePlantedAndWhereComputeSanitizerFindsThem) {
  const SpecimenFile file("faults");
  const std::map<std::string, Recorded> verdicts = recorded_on_h100("verdicts");
  for (const Specimen& specimen : file.specimens()) {
    const std::vector<Finding> findings = file.run(specimen, {.most_instructions = 500'000}).report.findings;
    SCOPED_TRACE(specimen.name + ": " + describe(findings));
    EXPECT_EQ(findings.size(), specimen.settings.contains("missed") ? 0U : 1U);
    if (!findings.empty()) expect_the_planted_finding(specimen, findings[0]);
    EXPECT_EQ(verdicts.contains(specimen.name), specimen.settings.contains("tool"));
    if (verdicts.contains(specimen.name)) expect_no_other_line_blamed(specimen, verdicts.at(specimen.name));
  }
}

}  // namespace
}  // namespace cellglass::lab
