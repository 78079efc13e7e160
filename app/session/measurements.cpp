#include "app/session/measurements.hpp"

#include <algorithm>
#include <format>
#include <numeric>

#include "engine/compat/labels.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

constexpr std::string_view time_prefix = "time:";

std::string ratio(auto above, auto below, int decimals) {
  return below > 0 ? std::format("{:.{}f}", static_cast<double>(above) / static_cast<double>(below), decimals)
                   : std::string(no_figure);
}

std::string percent(auto part, auto whole) {
  if (whole <= 0) return std::string(no_figure);
  const double share = static_cast<double>(part) / static_cast<double>(whole);
  const bool would_round_to_an_end = (share > 0 && share < 0.01) || (share > 0.99 && share < 1);
  return ratio(100 * share, 1, would_round_to_an_end ? 2 : share > 0 && share < 0.0995 ? 1 : 0) + "%";
}

const Totals& totals(const SessionSnapshot& s) { return s.seen.summary.totals; }

const WarpCounts& warps(const SessionSnapshot& s) { return s.seen.summary.warps; }

/// The replay is of the plain loop, so its figures say so when another runs.
std::string replayed(const SessionSnapshot& s, const std::string& figure) {
  return s.structure.query_kernels == Kernels::tuned && figure != no_figure ? figure + " (plain loop)" : figure;
}

std::string kernels_that_run(const SessionSnapshot& s) {
  if (s.structure.query_kernels == Kernels::plain) return "plain";
  return s.structure.build_kernels == Kernels::plain ? "plain build + tuned loop" : "tuned";
}

const Selection& selection(const SessionSnapshot& s) { return s.seen.summary.selection; }
std::string of_selected(const SessionSnapshot& s, std::int64_t figure) {
  return selection(s).index == no_index ? std::string(no_figure) : with_commas(figure);
}

/// Known between a move and its reorder, when the old positions and the new are in the same order.
std::string movers(const SessionSnapshot& s) {
  const Inspection& seen = s.inspection;
  if (!s.is_before_reorder || seen.next.size() != s.particles) return std::string(no_figure);
  const Grid grid = s.grid;
  Index changed = 0;
  for (Index i = 0; i < s.particles; ++i)
    changed += grid.cell_of(seen.next[i]) != grid.cell_of(seen.current[i]) ? 1 : 0;
  return with_commas(changed);
}

/// What the Memory tab lists under "block".
std::string block_memory(const SessionSnapshot& s) {
  std::size_t bytes = 0;
  for (const MemoryUse& use : s.memory) {
    if (std::string_view(use.label).starts_with("block ")) bytes += use.bytes;
  }
  return bytes > 0 ? as_bytes(static_cast<double>(bytes)) : std::string(no_figure);
}

std::string imbalance(const SessionSnapshot& s, const Index (&loads)[most_ranks]) {
  return ratio(std::uint64_t{std::ranges::max(loads)} * s.seen.ranks, s.seen.ranks > 0 ? s.particles : 0, 2);
}

std::size_t slot_entries(const SessionSnapshot& s) {
  return s.structure.slot_table ? s.structure.slot_table->entries : 0;
}

double blocks(const SessionSnapshot& s) { return s.structure.blocks ? s.seen.blocks : 0; }

struct Measurement {
  std::string_view name;
  std::string (*text)(const SessionSnapshot&);
  DataRequest request;
};

const BucketSample& buckets(const SessionSnapshot& s) { return s.seen.summary.buckets; }
const TreeSample& tree(const SessionSnapshot& s) { return s.seen.summary.tree; }
std::string figure_if(bool applies, std::uint64_t figure) {
  return applies ? with_commas(figure) : std::string(no_figure);
}

constexpr DataRequest of_warps{.warps = true}, of_sample{.fields = true};

constexpr Measurement measurements[] = {
    {"device", [](const SessionSnapshot& s) { return s.machine.name; }},
    {"kernels", kernels_that_run},
    {"particles", [](const SessionSnapshot& s) { return with_commas(s.particles); }},
    {"pairs", [](const SessionSnapshot& s) { return compact(static_cast<double>(s.seen.pairs())); }},
    {"tests", [](const SessionSnapshot& s) { return compact(static_cast<double>(totals(s).candidates)); }},
    {"hits", [](const SessionSnapshot& s) { return compact(static_cast<double>(totals(s).neighbours)); }},
    {"neighbours", [](const SessionSnapshot& s) { return ratio(totals(s).neighbours, s.particles, 1); }},
    {"candidates", [](const SessionSnapshot& s) { return ratio(totals(s).candidates, s.particles, 0); }},
    {"hit_rate", [](const SessionSnapshot& s) { return percent(totals(s).neighbours, totals(s).candidates); }},
    {"selected_neighbours", [](const SessionSnapshot& s) { return of_selected(s, selection(s).tally.neighbours); }},
    {"selected_candidates", [](const SessionSnapshot& s) { return of_selected(s, selection(s).tally.candidates); }},
    {"selected_cells", [](const SessionSnapshot& s) { return of_selected(s, selection(s).cells_visited); }},
    {"movers", movers},
    {"cells", [](const SessionSnapshot& s) { return compact(static_cast<double>(s.seen.grid.cell_count())); }},
    {"fullest", [](const SessionSnapshot& s) { return with_commas(s.seen.fullest()); }},
    {"empty", [](const SessionSnapshot& s) { return percent(s.seen.share_empty(), 1); }},
    {"step_time", [](const SessionSnapshot& s) { return as_time(s.timings.step_time()); }},
    {"slots",
     [](const SessionSnapshot& s) {
       return ratio(slot_entries(s), slot_entries(s) > 0 ? s.seen.grid.cell_count() : 0, 0);
     }},
    {"wasted", [](const SessionSnapshot& s) { return percent(slot_entries(s) - s.particles, slot_entries(s)); }},
    {"blocks", [](const SessionSnapshot& s) { return compact(blocks(s)); }},
    {"sparse_memory", block_memory},
    {"dense_memory",
     [](const SessionSnapshot& s) {
       return as_bytes((static_cast<double>(s.seen.grid.cell_count()) + 1) * sizeof(Index));
     }},
    {"buckets",
     [](const SessionSnapshot& s) {
       return figure_if(s.structure.buckets.has_value(), s.structure.buckets.value_or(0));
     }},
    {"hashed_cells", [](const SessionSnapshot& s) { return figure_if(buckets(s).cells > 0, buckets(s).cells); },
     of_sample},
    {"colliding", [](const SessionSnapshot& s) { return percent(buckets(s).colliding, buckets(s).cells); }, of_sample},
    {"selected_strangers",
     [](const SessionSnapshot& s) { return s.structure.buckets ? of_selected(s, buckets(s).strangers) : no_figure; },
     of_sample},
    {"tree_depth", [](const SessionSnapshot& s) { return figure_if(tree(s).leaves > 0, tree(s).depth); }, of_sample},
    {"tree_leaves", [](const SessionSnapshot& s) { return figure_if(tree(s).leaves > 0, tree(s).leaves); }, of_sample},
    {"tree_boxes", [](const SessionSnapshot& s) { return figure_if(tree(s).leaves > 0, tree(s).at_level); }, of_sample},
    {"selected_boxes", [](const SessionSnapshot& s) { return figure_if(tree(s).leaves_entered > 0, tree(s).tested); },
     of_sample},
    {"selected_leaves",
     [](const SessionSnapshot& s) { return figure_if(tree(s).leaves_entered > 0, tree(s).leaves_entered); }, of_sample},
    {"sectors",
     [](const SessionSnapshot& s) { return replayed(s, ratio(warps(s).position_sectors, warps(s).loads, 1)); },
     of_warps},
    {"index_sectors",
     [](const SessionSnapshot& s) { return replayed(s, ratio(warps(s).index_sectors, warps(s).loads, 1)); }, of_warps},
    {"sectors_per_warp",
     [](const SessionSnapshot& s) {
       return replayed(s, ratio(warps(s).position_sectors + warps(s).index_sectors, warps(s).warps, 0));
     },
     of_warps},
    {"lanes", [](const SessionSnapshot& s) { return replayed(s, percent(warps(s).busy_lanes, 32 * warps(s).loads)); },
     of_warps},
    {"force_lanes",
     [](const SessionSnapshot& s) { return replayed(s, percent(warps(s).branch_lanes, 32 * warps(s).branches)); },
     of_warps},
    {"force_trips", [](const SessionSnapshot& s) { return replayed(s, percent(warps(s).branches, warps(s).loads)); },
     of_warps},
    {"imbalance_even", [](const SessionSnapshot& s) { return imbalance(s, s.seen.loads.even); }},
    {"imbalance_balanced", [](const SessionSnapshot& s) { return imbalance(s, s.seen.loads.balanced); }},
    {"halo",
     [](const SessionSnapshot& s) { return compact(std::reduce(s.seen.halo.begin(), s.seen.halo.end(), 0.0)); }},
    {"moved",
     [](const SessionSnapshot& s) { return compact(std::reduce(s.seen.moved.begin(), s.seen.moved.end(), 0.0)); }}};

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

DataRequest request_for_measurement(std::string_view name) {
  check_measurement_name(name);
  return name.starts_with(time_prefix) ? DataRequest()
                                       : std::ranges::find(measurements, name, &Measurement::name)->request;
}

std::string measure(const SessionSnapshot& session, std::string_view name) {
  check_measurement_name(name);
  if (name.starts_with(time_prefix))
    return as_time(session.timings.mean_of(present_label(name.substr(time_prefix.size()))));
  return std::ranges::find(measurements, name, &Measurement::name)->text(session);
}

}  // namespace cellglass
