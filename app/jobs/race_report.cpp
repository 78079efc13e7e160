#include "app/jobs/race_report.hpp"

#include <algorithm>
#include <format>

#include "app/text/wording.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

std::string csv_text(std::string_view words) {
  std::string field = "\"";
  for (const char letter : words) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

std::string recommendation(const RaceReport& result) {
  const RaceEntry& best = result.rows.front();
  std::string words = std::format("For a build and {:g} {} ({}), {}", result.queries_per_build,
                                  result.queries_per_build == 1 ? "query" : "queries", result.device,
                                  race_standing(result.rows, result.queries_per_build));
  if (!best.tied && best.cell_width > 0) {
    words += best.widened ? std::format(", with cells widened to {:.3g} cutoffs", best.cell_width)
                          : std::format(", with cell_size = {}", best.cell_size);
  }
  words += ".\n";
  if (!result.plain_rows.empty() && result.plain_rows.front().verified) {
    words += std::format("Like for like, with plain kernels for all, {}.\n",
                         race_standing(result.plain_rows, result.queries_per_build));
  }
  const auto verlet = std::ranges::find(result.rows, Verlet::name, &RaceEntry::structure);
  if (result.verlet_break_even) {
    words +=
        std::format("A Verlet list is the cheapest from about {:.1f} queries a build. ", *result.verlet_break_even);
  } else if (verlet != result.rows.end() && verlet->verified) {
    words += "More queries would not give a Verlet list the lead: its own is not clearly the fastest. ";
  }
  return words;
}

}  // namespace

std::string with_spread(const RaceTime& time) {
  return std::format("{} ±{:.0f}%", as_time(time.median),
                     time.median > 0 ? 50 * (time.high - time.low) / time.median : 0);
}

std::string race_standing(const std::vector<RaceEntry>& rows, double queries_per_build) {
  std::vector<std::string> tied;
  for (const RaceEntry& row : rows) {
    if (row.tied) tied.push_back(row.structure);
  }
  if (!tied.empty()) {
    return std::format("{} and {} are tied, within the noise", joined(std::span(tied).first(tied.size() - 1)),
                       tied.back());
  }
  if (rows.size() < 2 || !rows[1].verified) return rows[0].structure + " is the only choice";
  const auto named = [](const RaceEntry& row) {
    return row.query_kernels == Kernels::tuned ? row.structure + " (tuned)" : row.structure;
  };
  return std::format("{} wins, {:.2f} times as fast as {}", named(rows[0]),
                     rows[1].cost(queries_per_build) / rows[0].cost(queries_per_build), named(rows[1]));
}

const RaceEntry* plain_twin(const RaceReport& result, const RaceEntry& row) {
  const auto twin = std::ranges::find(result.plain_rows, row.structure, &RaceEntry::structure);
  return row.query_kernels == Kernels::tuned && twin != result.plain_rows.end() ? &*twin : nullptr;
}

std::string kernels_of(const RaceEntry& row) {
  if (row.query_kernels == Kernels::plain) return "plain";
  return row.build_kernels == Kernels::tuned ? "tuned" : "plain build, tuned query";
}

std::vector<std::vector<std::string>> race_table(const RaceReport& result) {
  std::vector<std::vector<std::string>> table{
      {"structure", "kernels", "cell width", "build", "build, sorted", "query", "memory", "tests/pair", "pairs"}};
  const auto add = [&](const RaceEntry& row) {
    if (!row.skip_reason.empty()) return;
    const std::string cell =
        row.cell_width > 0 ? std::format("{:.3g}{}", row.cell_width, row.widened ? " (widened)" : "") : "–";
    table.push_back({row.structure, kernels_of(row), cell, with_spread(row.build), with_spread(row.sorted_build),
                     with_spread(row.query), as_bytes(static_cast<double>(row.bytes)), compact(row.candidates_per_pair),
                     row.verified              ? "verified"
                     : result.rounding.empty() ? "WRONG"
                                               : "ROUNDED"});
  };
  for (const RaceEntry& row : result.rows) add(row);
  for (const RaceEntry& row : result.plain_rows) {
    if (std::ranges::find(result.rows, row.structure, &RaceEntry::structure)->query_kernels == Kernels::tuned) add(row);
  }
  return table;
}

std::string race_verdict(const RaceReport& result) {
  std::string verdict = result.rows.front().verified ? recommendation(result)
                        : result.rounding.empty()    ? "No structure could be recommended. "
                                                     : "No structure could be recommended: " + result.rounding + ".\n";
  verdict +=
      std::format("The neighbours of {} particles were checked in float64.", with_commas(result.particles_checked));
  if (result.step) {
    verdict += std::format(" They were raced as they stood at step {}{}.", with_commas(*result.step),
                           *result.step < usual_warm_up ? ", perhaps still near their starting lattice" : "");
  }
  for (const RaceEntry& row : result.rows) {
    if (!row.skip_reason.empty()) verdict += std::format("\n{} did not run: {}.", row.structure, row.skip_reason);
  }
  return verdict;
}

std::string race_csv_headings() {
  return "structure,kernels,cell_size,cell_width,build_us,build_low_us,build_high_us,sorted_build_us,sorted_build_low_"
         "us,"
         "sorted_build_high_us,query_us,query_low_us,query_high_us,bytes,pairs,candidates_per_pair,reason";
}

std::string race_csv_fields(const RaceEntry& row) {
  if (!row.skip_reason.empty()) return csv_text(row.structure) + std::string(16, ',') + csv_text(row.skip_reason);
  std::string fields =
      std::format("{},{},{:g},{:g}", csv_text(row.structure), csv_text(kernels_of(row)), row.cell_size, row.cell_width);
  for (const RaceTime& time : {row.build, row.sorted_build, row.query})
    fields += std::format(",{:.3f},{:.3f},{:.3f}", time.median, time.low, time.high);
  return fields + std::format(",{},{},{:g},", row.bytes, row.pairs, row.candidates_per_pair);
}

std::string race_csv(const RaceReport& result) {
  std::string csv = race_csv_headings() + ",verified\n";
  for (const RaceEntry& row : result.rows) {
    for (const RaceEntry* one : {&row, plain_twin(result, row)}) {
      if (one != nullptr) csv += std::format("{},{}\n", race_csv_fields(*one), one->verified);
    }
  }
  return csv;
}

}  // namespace cellglass
