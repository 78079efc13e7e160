#include "app/lessons/live_values.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <set>

#include "app/lab/occupancy.hpp"
#include "app/lab/trace_reading.hpp"
#include "app/session/measurements.hpp"
#include "app/session/roofline.hpp"
#include "app/text/wording.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

using Values = std::map<std::string, double, std::less<>>;

/// NaN stands for a value that does not apply.
double only_if(bool applies, double value) { return applies ? value : NAN; }
double quotient(auto above, auto below) {
  return only_if(below > 0, static_cast<double>(above) / std::max(static_cast<double>(below), 1e-300));
}

Values scene_values(const SessionSnapshot& s) {
  const Summary& summary = s.seen.summary;
  const Selection& selection = summary.selection;
  const bool has_selection = selection.index != no_index;
  const bool has_numbered_cells = s.structure.has_cells && s.grid.cell_count() >> 31 == 0;
  const std::vector<RooflinePoint> points = roofline_points(s);
  return {{"particles", s.particles},
          {"cutoff", s.search.cutoff},
          {"tests", summary.totals.candidates},
          {"hits", summary.totals.neighbours},
          {"pairs", s.seen.pairs()},
          {"neighbours", quotient(summary.totals.neighbours, s.particles)},
          {"candidates", quotient(summary.totals.candidates, s.particles)},
          {"hit_rate", 100 * quotient(summary.totals.neighbours, summary.totals.candidates)},
          {"cells", s.grid.cell_count()},
          {"cells_x", s.grid.shape().x},
          {"cells_y", s.grid.shape().y},
          {"fullest", s.seen.fullest()},
          {"empty", 100 * s.seen.share_empty()},
          {"slots", s.structure.slot_table ? quotient(s.structure.slot_table->entries, s.grid.cell_count()) : NAN},
          {"selected_index", only_if(has_selection, selection.index)},
          {"selected_cell", has_selection && has_numbered_cells ? s.grid.index_of(selection.cell) : NAN},
          {"selected_cells", only_if(has_selection, selection.cells_visited)},
          {"selected_neighbours", only_if(has_selection, selection.tally.neighbours)},
          {"selected_candidates", only_if(has_selection, selection.tally.candidates)},
          {"buckets", only_if(s.structure.buckets.has_value(), s.structure.buckets.value_or(0))},
          {"hashed_cells", only_if(summary.buckets.cells > 0, summary.buckets.cells)},
          {"tree_leaves", only_if(summary.tree.leaves > 0, summary.tree.leaves)},
          {"sectors", quotient(summary.warps.position_sectors, summary.warps.loads)},
          {"lanes", 100 * quotient(summary.warps.busy_lanes, 32 * summary.warps.loads)},
          {"busiest_even", only_if(s.seen.ranks > 0, std::ranges::max(s.seen.loads.even))},
          {"ranks", s.seen.ranks},
          {"intensity", points.empty() ? NAN : points.back().intensity()}};
}

Values occupancy_values(const Settings& study) {
  const Occupancy fit(study);
  return {{"block_size", study.get("block_size")},
          {"registers", study.get("registers")},
          {"shared_kib", study.get("shared_kib")},
          {"occupancy", fit.percent()},
          {"resident_blocks", fit.blocks()},
          {"resident_warps", fit.warps()},
          {"most_warps", fit.card.warps},
          {"blocks_by_warps", fit.by_warps},
          {"blocks_by_registers", fit.by_registers},
          {"blocks_by_shared", fit.by_shared_memory}};
}

Values trace_values(const LiveState& state) {
  const Study none;
  const Study& study = state.trace != nullptr ? *state.trace : none;
  const TracePlace place(study, state.picture, state.study);
  const lab::TraceEvent event = place.event != nullptr ? *place.event : lab::TraceEvent();
  double instructions = 0, lanes = 0, global = 0, shared = 0, longest = 0, additions = 0;
  for (const lab::TraceEvent& one : study.report.trace) {
    instructions += one.warp == place.warp ? 1 : 0;
    lanes += one.warp == place.warp ? std::popcount(one.lanes) : 0;
  }
  for (const AtomicQueue& queue : atomic_queues(study)) {
    const auto turns = static_cast<double>(queue.turns.size());
    (queue.is_shared ? shared : global) += turns;
    longest = std::max(longest, queue.is_shared ? 0 : turns);
  }
  const std::vector<ScanLevel> levels = scan_levels(study);
  for (std::size_t k = 1; k < levels.size(); ++k) additions += static_cast<double>(levels[k].stores.size());
  Values values{{"trace_blocks", study.blocks},
                {"trace_block", study.block},
                {"trace_threads", study.threads_per_block},
                {"trace_thread", study.thread_of(place.warp, place.lane)},
                {"trace_lanes", std::popcount(event.lanes)},
                {"trace_sectors", event.sectors},
                {"trace_bytes", bytes_wanted(event)},
                {"trace_passes", event.conflicts + 1},
                {"trace_instructions", instructions},
                {"trace_mean_lanes", quotient(lanes, instructions)},
                {"trace_global_atomics", global},
                {"trace_shared_atomics", shared},
                {"trace_longest_queue", longest},
                {"trace_counted", study.counted ? static_cast<double>(*study.counted) : NAN},
                {"trace_levels", std::max<std::size_t>(levels.size(), 1) - 1},
                {"trace_additions", additions}};
  for (auto& [name, value] : values) value = only_if(place.event != nullptr, value);
  return values;
}

Values live_values(const LiveState& state) {
  Values values = scene_values(state.session);
  values.merge(occupancy_values(state.study));
  values.merge(trace_values(state));
  return values;
}

/// The particles in each cell, where they are now. Empty unless the inspection holds them all.
std::vector<int> cell_counts(const SessionSnapshot& s) {
  const std::vector<Position>& positions = s.is_before_reorder ? s.inspection.next : s.inspection.current;
  if (positions.size() != s.particles || s.grid.cell_count() > 1 << 16) return {};
  std::vector<int> counts(s.grid.cell_count());
  for (const Position& position : positions) ++counts[s.grid.index_of(s.grid.cell_of(position))];
  return counts;
}

/// Those of live_values(), in its order, and then the array `counts`.
const std::vector<lab::FormulaName>& formula_names() {
  static const std::vector<lab::FormulaName> names = [] {
    std::vector<lab::FormulaName> all;
    const SessionSnapshot nothing{};
    for (const auto& [name, value] : live_values({nothing, default_study()})) all.push_back({name});
    all.push_back({"counts", true});
    return all;
  }();
  return names;
}

bool is_measurement(std::string_view name) {
  return name.starts_with("time:") || std::ranges::count(measurement_names(), name) > 0;
}

std::set<std::string_view> words_in(std::string_view text) {
  std::set<std::string_view> words;
  for (std::size_t at = 0; (at = text.find_first_of(lab::letters_of_names, at)) != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_not_of(lab::letters_of_names, at), text.size());
    words.insert(text.substr(at, end - at));
    at = end;
  }
  return words;
}

}  // namespace

std::string fill_in(std::string_view text, const std::function<std::string(std::string_view)>& value_of) {
  std::string filled;
  while (!text.empty()) {
    const bool doubled = text.starts_with("{{") || text.starts_with("}}");
    std::size_t used = doubled ? 2 : 1;
    if (doubled || text[0] != '{') {
      filled += text[0];
    } else if (const std::size_t end = text.find('}'); end != std::string_view::npos) {
      filled += value_of(text.substr(1, end - 1));
      used = end + 1;
    } else {
      throw InputError("a { is never closed; write {{ for the brace itself");
    }
    text.remove_prefix(used);
  }
  return filled;
}

std::vector<std::string> quotable_names() {
  std::vector<std::string> names = measurement_names();
  for (const lab::FormulaName& value : formula_names()) {
    if (!value.is_array && !is_measurement(value.name)) names.push_back(value.name);
  }
  return names;
}

void check_quotations(std::string_view text, bool has_answer) {
  fill_in(text, [&](std::string_view name) {
    if (!is_measurement(name) && std::ranges::count(quotable_names(), name) == 0 && !(has_answer && name == "answer"))
      throw InputError(unknown_name("measurement", name, quotable_names()));
    return std::string();
  });
}

void check_formula(std::string_view formula) { lab::parse_formula(formula, formula_names()); }

DataRequest request_for_names_in(std::string_view text) {
  DataRequest request;
  for (const std::string_view word : words_in(text)) {
    if (is_measurement(word)) request |= request_for_measurement(word);
    request.inspection |= word == "counts";
    request.trace |= word.starts_with("trace_");
  }
  return request;
}

std::string quote(std::string_view name, const LiveState& state) {
  if (is_measurement(name)) return measure(state.session, name);
  const std::optional<double> value = evaluate(name, state);
  return value ? number_text(*value) : no_figure;
}

std::optional<double> evaluate(std::string_view formula, const LiveState& state) {
  const std::set<std::string_view> words = words_in(formula);
  const bool needs_trace = request_for_names_in(formula).trace;
  lab::CaseValues values;
  for (const auto& [name, value] :
       live_values({state.session, state.study, needs_trace ? state.trace : nullptr, state.picture})) {
    if (std::isnan(value) && words.contains(name)) return std::nullopt;
    values.push_back(case_value(name, {"double", ScalarType::f64}, std::vector{value}));
  }
  values.push_back(case_value("counts", int_type, cell_counts(state.session)));
  try {
    const double result =
        lab::FormulaEvaluator(values, 1'000'000).evaluate(lab::parse_formula(formula, formula_names()));
    return std::isfinite(result) ? std::optional(result) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;  // such as a cell that this grid does not have
  }
}

}  // namespace cellglass
