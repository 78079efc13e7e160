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
  return ratio(100 * share, 1, would_round_to_an_end ? 2 : share > 0 && share < 0.0995 ? 1 : 0) + "%";
}

Index count(Session& s) { return s.simulation().particles().size(); }
const Totals& totals(Session& s) { return s.snapshot().summary.totals; }

const WarpCounts& warps(Session& s) { return s.snapshot().summary.warps; }

/// The replay is of the plain loop, so its figures say so when another runs.
std::string replayed(Session& s, const std::string& figure) {
  s.wishes.warps = true;
  return s.simulation().search().kernels() == Kernels::tuned && figure != not_now ? figure + " (plain loop)" : figure;
}

std::string kernels_that_run(Session& s) {
  if (s.simulation().search().kernels() == Kernels::plain) return "plain";
  const auto is_fill = [](const Stage& stage) { return stage.label.name == std::string_view("fill"); };
  return std::ranges::any_of(s.simulation().stages(), is_fill) ? "plain build + tuned loop" : "tuned";
}

const Selection& selection(Session& s) { return s.snapshot().summary.selection; }
std::string of_selected(Session& s, std::int64_t figure) {
  return selection(s).index == no_index ? std::string(not_now) : with_commas(figure);
}

/// Known between a move and its reorder, when the old positions and the new are in the same order.
std::string movers(Session& s) {
  const Inspection& seen = s.inspection();
  if (!s.is_before_reorder() || seen.next.size() != count(s)) return std::string(not_now);
  const Grid grid = s.simulation().search().grid();
  Index changed = 0;
  for (Index i = 0; i < count(s); ++i) changed += grid.cell_of(seen.next[i]) != grid.cell_of(seen.current[i]) ? 1 : 0;
  return with_commas(changed);
}

/// What the Memory tab lists under "block".
std::string block_memory(Session& s) {
  std::size_t bytes = 0;
  for (const MemoryUse& use : s.run().simulation.device().allocator().uses()) {
    if (std::string_view(use.label).starts_with("block ")) bytes += use.bytes;
  }
  return bytes > 0 ? as_bytes(static_cast<double>(bytes)) : std::string(not_now);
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
    {"kernels", kernels_that_run},
    {"particles", [](Session& s) { return with_commas(count(s)); }},
    {"pairs", [](Session& s) { return compact(static_cast<double>(s.snapshot().pairs())); }},
    {"tests", [](Session& s) { return compact(static_cast<double>(totals(s).candidates)); }},
    {"hits", [](Session& s) { return compact(static_cast<double>(totals(s).neighbours)); }},
    {"neighbours", [](Session& s) { return ratio(totals(s).neighbours, count(s), 1); }},
    {"candidates", [](Session& s) { return ratio(totals(s).candidates, count(s), 0); }},
    {"hit_rate", [](Session& s) { return percent(totals(s).neighbours, totals(s).candidates); }},
    {"selected_neighbours", [](Session& s) { return of_selected(s, selection(s).tally.neighbours); }},
    {"selected_candidates", [](Session& s) { return of_selected(s, selection(s).tally.candidates); }},
    {"selected_cells", [](Session& s) { return of_selected(s, selection(s).cells_visited); }},
    {"movers", movers},
    {"cells", [](Session& s) { return compact(static_cast<double>(s.snapshot().grid.cell_count())); }},
    {"fullest", [](Session& s) { return with_commas(s.snapshot().fullest()); }},
    {"empty", [](Session& s) { return percent(s.snapshot().share_empty(), 1); }},
    {"step_time", [](Session& s) { return as_time(s.timings().step_time()); }},
    {"slots",
     [](Session& s) { return ratio(slot_entries(s), slot_entries(s) > 0 ? s.snapshot().grid.cell_count() : 0, 0); }},
    {"wasted", [](Session& s) { return percent(slot_entries(s) - count(s), slot_entries(s)); }},
    {"blocks", [](Session& s) { return compact(blocks(s)); }},
    {"sparse_memory", block_memory},
    {"dense_memory",
     [](Session& s) { return as_bytes((static_cast<double>(s.snapshot().grid.cell_count()) + 1) * sizeof(Index)); }},
    {"sectors", [](Session& s) { return replayed(s, ratio(warps(s).position_sectors, warps(s).loads, 1)); }},
    {"index_sectors", [](Session& s) { return replayed(s, ratio(warps(s).index_sectors, warps(s).loads, 1)); }},
    {"sectors_per_warp",
     [](Session& s) {
       return replayed(s, ratio(warps(s).position_sectors + warps(s).index_sectors, warps(s).warps, 0));
     }},
    {"lanes", [](Session& s) { return replayed(s, percent(warps(s).busy_lanes, 32 * warps(s).loads)); }},
    {"force_lanes", [](Session& s) { return replayed(s, percent(warps(s).branch_lanes, 32 * warps(s).branches)); }},
    {"force_trips", [](Session& s) { return replayed(s, percent(warps(s).branches, warps(s).loads)); }},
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
  if (name.starts_with(time_prefix)) return as_time(session.timings().mean_of(name.substr(time_prefix.size())));
  return std::ranges::find(measurements, name, &Measurement::name)->text(session);
}

}  // namespace cellglass
