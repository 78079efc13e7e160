// The Histograms tab: up to four quantities, each with its own edges, and the search for one sample's bin.
#include <algorithm>

#include "app/panels/widgets/plot.hpp"

namespace cellglass {
namespace {

enum class Spacing : std::uint8_t { even, logarithmic, quantile, by_hand };

Range natural_range(Quantity quantity, const Snapshot& seen) {
  switch (quantity) {
    case Quantity::speed: return {0, seen.speed.top()};
    case Quantity::velocity_x: return {-seen.speed.top(), seen.speed.top()};
    case Quantity::potential_energy: return {-9, 1};
    case Quantity::neighbours: return {0, seen.neighbours.top()};
    case Quantity::candidates: return {0, seen.candidates.top()};
    default: return {0, seen.box.lengths[static_cast<int>(quantity) - static_cast<int>(Quantity::x)]};
  }
}

void take_levels(ChannelState& state, const Edges<float>& edges) {
  state.levels.assign(edges.levels().begin(), edges.levels().end());
}
Edges<float> edges_of(const std::vector<double>& levels) { return Edges<float>({levels.begin(), levels.end()}); }

void respace(ChannelState& state) {
  const auto bins = static_cast<Index>(state.bins);
  const bool logarithmic = state.spacing == static_cast<int>(Spacing::logarithmic) && state.high > 0;
  take_levels(state, logarithmic
                         ? Edges<float>::logarithmic(state.low > 0 ? state.low : state.high / 100, state.high, bins)
                         : Edges<float>::even(state.low, state.high, bins));
}

/// Brings the edges into line with the parameters, and returns them.
Edges<float> update_edges(Context& context, ChannelState& state, int quantity, int spacing,
                          const Distribution* counted) {
  const int bins = context.session.display().get<int>("bins");
  const bool refit = std::exchange(state.quantity, quantity) != quantity;
  const bool respaced =
      std::exchange(state.spacing, spacing) != spacing && spacing != static_cast<int>(Spacing::by_hand);
  if (refit) {
    const Range range = natural_range(static_cast<Quantity>(quantity - 1), context.session.snapshot());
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
  if (spacing == static_cast<int>(Spacing::quantile) && due && counted != nullptr && counted->edges == state.levels) {
    take_levels(state, edges_of(state.levels).quantiles(counted->counts, bins));
  }
  return spacing == static_cast<int>(Spacing::even) ? Edges<float>::even(state.low, state.high, bins)
                                                    : edges_of(state.levels);
}

void drag_edges(Context& context, ChannelState& state) {
  std::vector<double>& levels = state.levels;
  if (levels.size() > 129) return;
  for (std::size_t k = 1; k + 1 < levels.size(); ++k) {
    if (ImPlot::DragLineX(static_cast<int>(k), &levels[k], vec(context.colours.ink, 0.35F), 1,
                          ImPlotDragToolFlags_NoFit)) {
      levels[k] = static_cast<float>(std::clamp(levels[k], levels[k - 1], levels[k + 1]));
    }
  }
}

/// The fewest significant digits that tell a sample from every edge that it does not equal.
int digits_to_tell(float sample, const std::vector<double>& edges) {
  int digits = 3;
  const auto looks_equal = [&](double edge) {
    return edge != sample && std::format("{:.{}g}", edge, digits) == std::format("{:.{}g}", sample, digits);
  };
  const auto above = std::ranges::lower_bound(edges, sample);
  while (digits < 9 &&
         std::any_of(above - (above != edges.begin() ? 1 : 0), above + (above != edges.end() ? 1 : 0), looks_equal))
    ++digits;
  return digits;
}

/// The plain kernel's binary search, with each comparison written out. It breaks its own lines, since ImGui
/// would break one at a decimal point.
std::string tell_search(const Distribution& counted, float sample, float width) {
  const Type small(small_type);
  const int digits = digits_to_tell(sample, counted.edges);
  std::string story = std::format("{:.{}g} is", sample, digits);
  const auto add = [&](const std::string& words) {
    const std::string line = story.substr(story.rfind('\n') + 1) + ' ' + words;
    story += (ImGui::CalcTextSize(line.c_str()).x < width ? ' ' : '\n') + words;
  };
  const auto bins = static_cast<Index>(counted.counts.size());
  const Bin bin = find_bin(counted.edges, bins, static_cast<double>(sample), [&](Index level, bool at_or_above) {
    add(std::format("{} {:.{}g},", at_or_above ? "≥" : "<", counted.edges[level], digits));
  });
  constexpr std::array outliers{"so below", "so above", "so NaN"};
  add(bin.valid ? std::format("so bin {}", bin.counter) : outliers[bin.counter - bins]);
  return story;
}

void draw_channel(Context& context, ChannelState& state, const Distribution& counted, const std::string& name,
                  std::optional<float> sample) {
  const std::string unit = context.session.scene().length_unit;
  const auto quantity = static_cast<Quantity>(state.quantity - 1);
  if (quantity == Quantity::potential_energy && context.session.run().readings.find("potential_energy") == nullptr)
    return note("This model works out no potential energy.");
  const bool is_speed = quantity <= Quantity::velocity_x && !unit.empty();
  const std::string label = with_unit(quantity >= Quantity::x ? name + " from the corner" : name,
                                      is_speed ? unit + "/" + context.session.simulation().type().time_unit
                                      : quantity >= Quantity::x                ? unit
                                      : quantity == Quantity::potential_energy ? "ε"
                                                                               : "");
  const std::string story = sample ? tell_search(counted, *sample, room().x) : "";
  const float story_height = sample ? ImGui::CalcTextSize(story.c_str()).y : 0;
  if (const Plot plot("##counts", room() - ImVec2(0, em(1.1F) + story_height), {label, width_for(counted)},
                      counting_axis("particles", height_for(counted)));
      plot) {
    plot_bars(counted, [&](double /*low*/) { return context.colours.accent; });
    if (sample) plot_marker(*sample, {1, 0.85, 0.3, 1});
    if (state.spacing == static_cast<int>(Spacing::by_hand)) drag_edges(context, state);
  }
  note(std::format("below {}, above {}, NaN {}", with_commas(counted.below), with_commas(counted.above),
                   with_commas(counted.nan)));
  if (sample) note(story);
}

void edit_range(ChannelState& state, float width) {
  std::array range{state.low, state.high};
  ImGui::SetNextItemWidth(width);
  const bool changed = ImGui::DragFloat2("##range", range.data(), (state.high - state.low) / 200, 0, 0, "%.3g");
  tooltip("The first and last edge. Drag them in, and the samples outside are counted as below and above.");
  if (!changed || !std::isnormal(most_bins / (range[1] - range[0])) || range[1] < range[0]) return;
  state.low = range[0];
  state.high = range[1];
  respace(state);
}

std::string as_csv(const Snapshot& seen, const std::vector<std::string>& names) {
  std::string csv = "quantity,bin,low,high,count\n";
  for (std::size_t c = 0; c < std::min(names.size(), seen.channels.size()); ++c) {
    const Distribution& d = seen.channels[c];
    for (std::size_t k = 0; k < d.counts.size(); ++k)
      csv += std::format("{},{},{:.9g},{:.9g},{}\n", names[c], k, d.edges[k], d.edges[k + 1], d.counts[k]);
    csv += std::format("{0},below,,,{1}\n{0},above,,,{2}\n{0},nan,,,{3}\n", names[c], d.below, d.above, d.nan);
  }
  return csv;
}

}  // namespace

void draw_histograms(Context& context) {
  Session& session = context.session;
  const Snapshot& seen = session.snapshot();
  for (int k = 1; k <= most_channels; ++k) {
    parameter_control(context, std::format("quantity_{}", k), em(5.8F));
    ImGui::SameLine(0, em(0.2F));
  }
  parameter_control(context, "bins", em(4));
  flow(em(4.4F));
  parameter_control(context, "method", em(4.4F));
  flow(em(2.5F));
  const bool exporting = csv_button(context, "Save these counts in the working folder.");

  std::vector<int> chosen;
  for (int k = 1; k <= most_channels; ++k) {
    if (session.parameter(std::format("quantity_{}", k)).value != 0) chosen.push_back(k);
  }
  session.wishes.channels.clear();
  std::vector<std::string> names;
  const float width =
      room().x / static_cast<float>(std::max<std::size_t>(chosen.size(), 1)) - ImGui::GetStyle().ItemSpacing.x;
  for (std::size_t c = 0; c < chosen.size(); ++c) {
    const Parameter& quantity = session.parameter(std::format("quantity_{}", chosen[c]));
    const std::string spacing = std::format("edges_{}", chosen[c]);
    ChannelState& state = context.view.channels[chosen[c] - 1];
    const Distribution* counted = c < seen.channels.size() ? &seen.channels[c] : nullptr;
    const int which = static_cast<int>(quantity.value);
    session.wishes.channels.push_back(
        {static_cast<Quantity>(which - 1),
         update_edges(context, state, which, session.display().get<int>(spacing), counted)});
    names.push_back(quantity.text());

    if (c > 0) ImGui::SameLine();
    const Region column(spacing.c_str(), {width, 0}, no_scrolling);
    parameter_control(context, spacing, std::min(em(5.2F), width / 2));
    ImGui::SameLine(0, em(0.2F));
    edit_range(state, std::min(em(7), room().x));
    const Selection& selection = seen.summary.selection;
    if (counted != nullptr)
      draw_channel(context, state, *counted, names.back(),
                   selection.index != no_index ? std::optional(selection.samples[c]) : std::nullopt);
  }
  if (exporting) export_csv(context, "cellglass-histograms", as_csv(seen, names));
}

}  // namespace cellglass
