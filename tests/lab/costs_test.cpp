// Requests, sectors and bank conflicts are those that Nsight Compute counted on an H100.
#include <gmock/gmock.h>

#include "engine/core/text.hpp"
#include "tests/lab/specimens.hpp"

namespace cellglass::lab {
namespace {

/// Of loads and stores, in global and shared memory.
constexpr std::size_t measured_counters = 8;

std::string with_commas_between(const std::vector<std::string>& counts) {
  std::string text = joined(counts);
  std::erase(text, ' ');
  return text;
}

TEST(AccessPatterns, CostWhatNsightComputeCounts) {
  const SpecimenFile file("patterns");
  const std::map<std::string, Recorded> counters = recorded_on_h100("counters");
  for (const Specimen& specimen : file.specimens()) {
    SCOPED_TRACE(specimen.name);
    const RunReport report = file.run(specimen).report;
    EXPECT_EQ(describe(report.findings), "");
    if (!counters.contains(specimen.name)) {
      ADD_FAILURE() << "It has no recorded counters; see docs/lab-evidence.md";
      continue;
    }
    std::vector<std::string> ours;
    ours.reserve(measured_counters);
    for (std::size_t k = 0; k < measured_counters; ++k)
      ours.push_back(std::to_string(report.costs.*cost_counters[k].count));
    if (specimen.settings.contains("ptx")) {
      EXPECT_EQ(with_commas_between(ours), specimen.settings.at("ptx"));
      EXPECT_NE(ours, counters.at(specimen.name).words);
    } else {
      EXPECT_EQ(ours, counters.at(specimen.name).words);
    }
  }
}

}  // namespace
}  // namespace cellglass::lab
