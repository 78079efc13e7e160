#include "app/viewer/channels.hpp"

#include <algorithm>
#include <format>

namespace cellglass {
namespace {

std::optional<Range> natural_range(const std::string& quantity, const Snapshot& seen) {
  if (quantity == "speed") return Range{0, seen.speed.top()};
  if (quantity == "velocity-x") return Range{-seen.speed.top(), seen.speed.top()};
  if (quantity == "q4" || quantity == "q6" || quantity == "psi6") return Range{0, 1.001};
  if (quantity == "potential") return Range{-9, 1};
  if (quantity == "neighbours") return Range{0, seen.neighbours.top()};
  if (quantity == "candidates") return Range{0, seen.candidates.top()};
  if (quantity == "x" || quantity == "y" || quantity == "z") return Range{0, seen.box.lengths[quantity[0] - 'x']};
  return std::nullopt;
}

void take_levels(ChannelState& state, const Edges<float>& edges) {
  state.levels.assign(edges.levels().begin(), edges.levels().end());
}
Edges<float> edges_of(const std::vector<double>& levels) { return Edges<float>({levels.begin(), levels.end()}); }

void respace(ChannelState& state) {
  const auto bins = static_cast<Index>(state.bins);
  take_levels(state, state.spacing == Spacing::logarithmic && state.high > 0
                         ? Edges<float>::logarithmic(state.low > 0 ? state.low : state.high / 100, state.high, bins)
                         : Edges<float>::even(state.low, state.high, bins));
}

Edges<float> fit(ChannelState& state, const std::string& quantity, Spacing spacing, int bins, const Snapshot& seen,
                 const Distribution* counted) {
  const bool refit = std::exchange(state.quantity, quantity) != quantity;
  const bool respaced = std::exchange(state.spacing, spacing) != spacing && spacing != Spacing::by_hand;
  if (refit) {
    const std::optional<Range> natural = natural_range(quantity, seen);
    const Range range = natural.value_or(Range{0, 1});
    state.awaits_range = !natural;
    state.low = static_cast<float>(range.low);
    state.high = static_cast<float>(range.high);
  }
  if (std::exchange(state.bins, bins) != bins || refit || respaced) {
    respace(state);
    state.frames = 0;
  }
  // Each round of quantiles is judged from the last round's counts, so the first few come quickly.
  ++state.frames;
  const bool due = state.frames % (state.frames < 20 ? 3 : 30) == 0;
  if (spacing == Spacing::quantile && due && counted != nullptr && counted->edges == state.levels)
    take_levels(state, edges_of(state.levels).quantiles(counted->counts, bins));
  return spacing == Spacing::even ? Edges<float>::even(state.low, state.high, bins) : edges_of(state.levels);
}

}  // namespace

std::vector<Channel> fit_channels(ChannelStates& states, const Settings& display, const Snapshot& seen) {
  std::vector<Channel> channels;
  for (int k = 0; k < most_channels; ++k) {
    const Parameter& quantity = display.at(std::format("quantity_{}", k + 1));
    if (quantity.value == 0) {
      states[k] = {};
      continue;
    }
    const Distribution* counted = channels.size() < seen.channels.size() ? &seen.channels[channels.size()] : nullptr;
    const auto spacing = display.get<Spacing>(std::format("edges_{}", k + 1));
    channels.push_back({.edges = fit(states[k], quantity.text(), spacing, display.get<int>("bins"), seen, counted),
                        .name = quantity.text()});
  }
  return channels;
}

void take_measured_ranges(ChannelStates& states, const Snapshot& seen) {
  int counted = 0;
  for (ChannelState& state : states) {
    if (state.quantity.empty()) continue;
    const auto measured = seen.summary.channel_ranges[counted++];
    if (!std::exchange(state.awaits_range, false) || measured.low > measured.high) continue;
    const double spare = std::max(0.25 * (measured.high - measured.low), 0.05 * std::abs(measured.high));
    set_range(state, static_cast<float>(measured.low - spare), static_cast<float>(measured.high + spare));
  }
}

void set_range(ChannelState& state, float low, float high) {
  if (state.quantity.empty() || !std::isnormal(most_bins / (high - low)) || high < low) return;
  state.low = low;
  state.high = high;
  respace(state);
}

void move_edge(ChannelState& state, std::size_t edge, double level) {
  std::vector<double>& levels = state.levels;
  if (edge > 0 && edge + 1 < levels.size())
    levels[edge] = static_cast<float>(std::clamp(level, levels[edge - 1], levels[edge + 1]));
}

}  // namespace cellglass
