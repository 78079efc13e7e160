#include "app/lab/damage.hpp"

#include <algorithm>
#include <format>
#include <numeric>
#include <set>
#include <utility>

#include "app/text/wording.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

template <class Mark>
void add_mark(std::vector<Mark>& marks, const Mark& mark) {
  if (marks.size() < Damage::most_marks) marks.push_back(mark);
}

/// A thread's addition is lost if another then stores the same sum, since that one never saw it.
std::vector<Index> threads_overwritten(const LiveResult& result) {
  std::map<std::pair<std::int64_t, std::uint32_t>, Index> last_to_store;
  std::vector<Index> lost;
  for (const lab::TraceEvent& event : result.trace({.traces_every_block = true, .traced_array = "counts"})) {
    if (event.access != lab::TraceEvent::Access::store) continue;
    for (const lab::TraceEvent::Address& address : event.addresses) {
      const Index thread = event.block * result.threads_per_block + event.warp * 32 + address.lane;
      const auto sum = static_cast<std::uint32_t>(event.values[address.lane]);
      const auto [earlier, is_first] = last_to_store.emplace(std::pair(address.offset, sum), thread);
      if (!is_first) lost.push_back(std::exchange(earlier->second, thread));
    }
  }
  return lost;
}

Damage damage_to_counts(const LiveResult& result) {
  const std::vector<int>& right = result.inputs.counts;
  Damage damage{.legend = "cells whose count is wrong"};
  std::size_t wrong_cells = 0;
  std::int64_t extra = 0;
  for (Index c = 0; c < right.size(); ++c) {
    const std::int64_t error = std::int64_t{result.output[c]} - right[c];
    if (error == 0) continue;
    ++wrong_cells;
    damage.count += std::clamp<std::int64_t>(-error, 0, right[c]);
    extra += std::max<std::int64_t>(error, 0);
    add_mark(damage.cells, result.copy.grid.cell_at(c));
  }
  if (wrong_cells == 0) return {};
  damage.sentence = std::format("It lost {} of {}{}. The count is wrong in {}.", with_commas(damage.count),
                                counted(result.inputs.keys.size(), "particle"),
                                extra > 0 ? ", and counted " + with_commas(extra) + " that are not there" : "",
                                counted(wrong_cells, "cell"));
  const std::vector<Index> lost = threads_overwritten(result);
  if (lost.size() != damage.count || lost.empty() || std::ranges::max(lost) >= result.inputs.keys.size()) return damage;
  damage.legend = "particles whose addition another thread overwrote, and their cells";
  for (const Index i : lost) add_mark(damage.particles, result.copy.point(i));
  return damage;
}

Damage damage_to_offsets(const LiveResult& result) {
  const LiveInputs& inputs = result.inputs;
  const std::vector<int>& starts = result.output;
  std::vector<Index> wrong, occupied;
  for (Index c = 0; c < inputs.counts.size(); ++c) {
    if (starts[c] != inputs.offsets[c]) wrong.push_back(c);
    if (inputs.counts[c] > 0) occupied.push_back(c);
  }
  if (wrong.empty()) return {};

  // From left to right, a row overlaps an earlier one if it starts before the furthest end so far.
  const auto end_of = [&](Index c) { return std::int64_t{starts[c]} + inputs.counts[c]; };
  std::ranges::stable_sort(occupied, {}, [&](Index c) { return starts[c]; });
  std::set<Index> overlapping;
  Index furthest = no_index;
  for (const Index c : occupied) {
    if (furthest != no_index && starts[c] < end_of(furthest)) overlapping.insert({c, furthest});
    if (furthest == no_index || end_of(c) > end_of(furthest)) furthest = c;
  }
  Damage damage{.sentence = std::format("The offset is wrong in {} of {}, from cell {} on. The rows of {} overlap.",
                                        with_commas(wrong.size()), counted(inputs.counts.size(), "cell"), wrong[0],
                                        counted(overlapping.size(), "cell")),
                .count = wrong.size(),
                .legend = overlapping.empty() ? "cells whose offset is wrong" : "cells whose rows overlap"};
  if (!overlapping.empty()) wrong.assign(overlapping.begin(), overlapping.end());
  for (const Index c : wrong) add_mark(damage.cells, result.copy.grid.cell_at(c));
  return damage;
}

Damage damage_to_content(const LiveResult& result) {
  const LiveInputs& inputs = result.inputs;
  std::vector<bool> is_placed(inputs.keys.size());
  for (int slot = 0; slot < std::ssize(result.output); ++slot) {
    const auto i = static_cast<Index>(result.output[slot]);
    if (i < is_placed.size() && slot >= inputs.offsets[inputs.keys[i]] && slot < inputs.offsets[inputs.keys[i] + 1])
      is_placed[i] = true;
  }
  Damage damage{.legend = "particles that are missing from their cell's row"};
  for (Index i = 0; i < is_placed.size(); ++i) {
    if (is_placed[i]) continue;
    ++damage.count;
    add_mark(damage.particles, result.copy.point(i));
  }
  if (damage.count == 0) return {};
  damage.sentence = std::format("It left {} of {} out of their cells' rows.", with_commas(damage.count),
                                counted(is_placed.size(), "particle"));
  return damage;
}

Damage damage_to_histogram(const LiveResult& result) {
  const LiveInputs& inputs = result.inputs;
  Damage damage{.legend = "particles of the bins whose count is wrong"};
  for (Index bin = 0; bin < inputs.counts.size(); ++bin)
    damage.count += result.output[bin] != inputs.counts[bin] ? 1 : 0;
  if (damage.count == 0) return {};
  damage.sentence = std::format("The count is wrong in {} of {} bins. They add up to {}, for {}.", damage.count,
                                inputs.counts.size(), std::reduce(result.output.begin(), result.output.end(), 0LL),
                                counted(inputs.keys.size(), "particle"));
  for (Index i = 0; i < inputs.keys.size(); ++i) {
    const int bin = inputs.keys[i];
    if (result.output[bin] != inputs.counts[bin]) add_mark(damage.particles, result.copy.point(i));
  }
  return damage;
}

/// Those whose positions the thread of this site never loaded.
void link_missed_neighbours(Damage& damage, const LiveResult& result, Index site) {
  const LiveInputs& inputs = result.inputs;
  const std::uint32_t thread = site % result.threads_per_block;
  std::set<Index> loaded;
  const lab::RunOptions options{.traced_block = lab::Dim3{site / result.threads_per_block, 0, 0},
                                .traced_array = "positions"};
  const std::vector<lab::TraceEvent> trace = result.trace(options);
  if (trace.empty() || trace.size() == options.most_trace_events) return;
  for (const lab::TraceEvent& event : trace) {
    for (const lab::TraceEvent::Address& address : event.addresses) {
      if (event.warp * 32 + address.lane == thread) loaded.insert(static_cast<Index>(address.offset / 16));
    }
  }
  const Vec3d from = result.copy.point(inputs.sites[site].particle);
  for (const Index j : inputs.sites_near(site, 1)) {
    const Vec3d apart = (inputs.sites[j].at - inputs.sites[site].at).as<double>() * result.copy.cutoff;
    if (!loaded.contains(j)) add_mark(damage.links, {from, from + apart});
  }
  if (!damage.links.empty()) damage.legend += "; lines join one of them to the neighbours that it never looked at";
}

/// The kernel's positions are rounded to floats, so a pair that is all but at the cutoff may count either way.
Damage damage_to_neighbours(const LiveResult& result) {
  const LiveInputs& inputs = result.inputs;
  const double rounding = 4e-7 * inputs.side + 1e-6;
  Damage damage{.legend = "particles whose count is wrong"};
  std::int64_t missed = 0, extra = 0, most_missed = 0;
  Index worst = no_index;
  for (Index site = 0; site < inputs.sites.size(); ++site) {
    const auto [particle, is_image, at] = inputs.sites[site];
    const std::int64_t found = result.output[site];
    const std::int64_t error = found - result.engine_neighbours[particle];
    if (is_image || error == 0) continue;
    if (damage.count < Damage::most_marks && found >= std::ssize(inputs.sites_near(site, 1 - rounding)) &&
        found <= std::ssize(inputs.sites_near(site, 1 + rounding)))
      continue;
    ++damage.count;
    const std::int64_t short_by = std::clamp<std::int64_t>(-error, 0, result.engine_neighbours[particle]);
    missed += short_by;
    extra += std::max<std::int64_t>(error, 0);
    if (short_by > most_missed) worst = site;
    most_missed = std::max(most_missed, short_by);
    add_mark(damage.particles, result.copy.point(particle));
  }
  if (damage.count == 0) return {};
  damage.sentence =
      std::format("The count is wrong for {} of {}: it missed {}, and counted {} too many.", with_commas(damage.count),
                  counted(result.copy.positions.size(), "particle"), counted(missed, "neighbour"), with_commas(extra));
  if (worst != no_index) link_missed_neighbours(damage, result, worst);
  return damage;
}

}  // namespace

Damage damage_of(LabTask task, const LiveResult& result) {
  switch (task) {
    case LabTask::count: return damage_to_counts(result);
    case LabTask::scan: return damage_to_offsets(result);
    case LabTask::fill: return damage_to_content(result);
    case LabTask::histogram: return damage_to_histogram(result);
    default: return damage_to_neighbours(result);
  }
}

}  // namespace cellglass
