#include "app/session/measurements.hpp"

#include <algorithm>
#include <format>
#include <numeric>

#include "engine/core/text.hpp"

namespace cellglass {
namespace {

constexpr std::string_view not_now = "–";
constexpr std::string_view time_prefix = "time:";

std::string ratio(auto above, auto below, int decimals) {
  return below > 0 ? std::format("{:.{}f}", static_cast<double>(above) / static_cast<double>(below), decimals)
                   : std::string(not_now);
}

std::string percent(auto part, auto whole) {
  if (whole <= 0) return std::string(not_now);
  const double share = static_cast<double>(part) / static_cast<double>(whole);
  const bool would_round_to_an_end = (share > 0 && share < 0.01) || (share > 0.99 && share < 1);
  return ratio(100 * share, 1, would_round_to_an_end ? 2 : 0) + "%";
}

Index count(Session& s) { return s.simulation().particles().size(); }
const Totals& totals(Session& s) { return s.snapshot().summary.totals; }

const WarpCounts& warps(Session& s) {
  s.wishes.warps = true;
  return s.snapshot().summary.warps;
}

std::string imbalance(Session& s, const Index (&loads)[most_ranks]) {
  return ratio(std::uint64_t{std::ranges::max(loads)} * s.snapshot().ranks, s.snapshot().ranks > 0 ? count(s) : 0, 2);
}

std::size_t slot_entries(Session& s) {
  const auto* slots = s.simulation().search().as<Slots>();
  return slots != nullptr ? slots->table().entries().size() : 0;
}

double blocks(Session& s) { return s.simulation().search().as<Sparse>() != nullptr ? s.snapshot().blocks : 0; }

struct Measurement {
  std::string_view name;
  std::string (*text)(Session&);
};

constexpr Measurement measurements[] = {
    {"device", [](Session& s) { return s.machine().name; }},
    {"kernels",
     [](Session& s) { return std::string(s.simulation().search().kernels() == Kernels::tuned ? "tuned" : "plain"); }},
    {"particles", [](Session& s) { return with_commas(count(s)); }},
    {"pairs", [](Session& s) { return compact(static_cast<double>(s.snapshot().pairs())); }},
    {"tests", [](Session& s) { return compact(static_cast<double>(totals(s).candidates)); }},
    {"neighbours", [](Session& s) { return ratio(totals(s).neighbours, count(s), 1); }},
    {"candidates", [](Session& s) { return ratio(totals(s).candidates, count(s), 0); }},
    {"hit_rate", [](Session& s) { return percent(totals(s).neighbours, totals(s).candidates); }},
    {"cells", [](Session& s) { return compact(static_cast<double>(s.snapshot().grid.cell_count())); }},
    {"fullest", [](Session& s) { return with_commas(s.snapshot().fullest()); }},
    {"empty", [](Session& s) { return percent(s.snapshot().share_empty(), 1); }},
    {"step_time", [](Session& s) { return as_time(s.timings().step_time()); }},
    {"slots",
     [](Session& s) { return ratio(slot_entries(s), slot_entries(s) > 0 ? s.snapshot().grid.cell_count() : 0, 0); }},
    {"wasted", [](Session& s) { return percent(slot_entries(s) - count(s), slot_entries(s)); }},
    {"blocks", [](Session& s) { return compact(blocks(s)); }},
    {"sparse_memory", [](Session& s) { return as_bytes(blocks(s) * (cells_per_block * sizeof(Index) + 40)); }},
    {"dense_memory",
     [](Session& s) { return as_bytes(static_cast<double>(s.snapshot().grid.cell_count()) * sizeof(Index)); }},
    {"sectors", [](Session& s) { return ratio(warps(s).position_sectors, warps(s).loads, 1); }},
    {"index_sectors", [](Session& s) { return ratio(warps(s).index_sectors, warps(s).loads, 1); }},
    {"sectors_per_warp",
     [](Session& s) { return ratio(warps(s).position_sectors + warps(s).index_sectors, warps(s).warps, 0); }},
    {"lanes", [](Session& s) { return percent(warps(s).busy_lanes, 32 * warps(s).loads); }},
    {"imbalance_even", [](Session& s) { return imbalance(s, s.snapshot().loads.even); }},
    {"imbalance_balanced", [](Session& s) { return imbalance(s, s.snapshot().loads.balanced); }},
    {"halo", [](Session& s) { return compact(std::reduce(s.snapshot().halo.begin(), s.snapshot().halo.end(), 0.0)); }},
    {"moved",
     [](Session& s) { return compact(std::reduce(s.snapshot().moved.begin(), s.snapshot().moved.end(), 0.0)); }}};

}  // namespace

std::vector<std::string> measurement_names() {
  std::vector<std::string> names{std::string(time_prefix) + "KERNEL"};
  for (const Measurement& measurement : measurements) names.emplace_back(measurement.name);
  return names;
}

void check_measurement_name(std::string_view name) {
  if (name.starts_with(time_prefix) || std::ranges::count(measurements, name, &Measurement::name) > 0) return;
  throw InputError(unknown_name("measurement", name, measurement_names()));
}

std::string measure(Session& session, std::string_view name) {
  check_measurement_name(name);
  if (name.starts_with(time_prefix)) return as_time(session.timings().median_of(name.substr(time_prefix.size())));
  return std::ranges::find(measurements, name, &Measurement::name)->text(session);
}

std::string as_time(double microseconds) {
  if (microseconds <= 0) return std::string(not_now);
  if (microseconds < 999.5) return std::format("{:.{}f} µs", microseconds, microseconds < 99.95 ? 1 : 0);
  return microseconds < 999'500 ? std::format("{:.3g} ms", microseconds / 1e3)
                                : std::format("{:.1f} s", microseconds / 1e6);
}

std::string compact(double number) {
  if (std::abs(number) < 999.5 || std::abs(number) >= 999.5e12) return std::format("{:.3g}", number);
  std::size_t prefix = 0;
  for (number /= 1000; std::abs(number) >= 999.5; number /= 1000) ++prefix;
  return std::format("{:.3g}{}", number, "kMGT"[prefix]);
}

}  // namespace cellglass
