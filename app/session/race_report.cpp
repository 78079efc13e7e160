#include "app/session/race_report.hpp"

#include <algorithm>
#include <format>

#include "app/session/measurements.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

std::string with_spread(const Lap& lap) {
  return std::format("{} ±{:.0f}%", as_time(lap.median), lap.median > 0 ? 50 * (lap.high - lap.low) / lap.median : 0);
}

}  // namespace

std::vector<std::vector<std::string>> race_table(const RaceResult& result) {
  std::vector<std::vector<std::string>> table{
      {"structure", "cell", "build", "build, sorted", "query", "memory", "tests/pair", "pairs"}};
  for (const RaceRow& row : result.rows) {
    if (!row.excuse.empty()) continue;
    table.push_back({row.structure, std::format("{}", row.cell_size), with_spread(row.build),
                     with_spread(row.sorted_build), with_spread(row.query), as_bytes(static_cast<double>(row.bytes)),
                     compact(row.candidates_per_pair), row.verified ? "verified" : "WRONG"});
  }
  return table;
}

std::string race_verdict(const RaceResult& result) {
  const RaceRow& best = result.rows.front();
  std::string verdict = best.verified ? std::format("Use {} with cells of {} cutoffs ({}). ", best.structure,
                                                    best.cell_size, result.device)
                                      : "No structure could be recommended. ";
  const auto verlet = std::ranges::find(result.rows, Verlet::name, &RaceRow::structure);
  if (result.verlet_break_even) {
    verdict += std::format("A Verlet list wins from {:.1f} queries a build. ", *result.verlet_break_even);
  } else if (verlet->verified) {
    verdict += "A Verlet list never wins here, since its query is not the fastest. ";
  }
  verdict +=
      std::format("The neighbours of {} particles were checked in float64.", with_commas(result.particles_checked));
  for (const RaceRow& row : result.rows) {
    if (!row.excuse.empty()) verdict += std::format("\n{} did not run: {}.", row.structure, row.excuse);
  }
  return verdict;
}

}  // namespace cellglass
