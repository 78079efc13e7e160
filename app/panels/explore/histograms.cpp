// The Histograms panel: up to four quantities, each with its own edges, and the search for one sample's bin.
#include <algorithm>

#include "app/panels/links/bars.hpp"

namespace cellglass {
namespace {

void drag_edges(Context& context, int channel) {
  const std::vector<double>& levels = context.viewer.channels[channel].levels;
  if (levels.size() > 129) return;
  for (std::size_t k = 1; k + 1 < levels.size(); ++k) {
    double level = levels[k];
    if (ImPlot::DragLineX(static_cast<int>(k), &level, vec(context.colours.ink, 0.35F), 1, ImPlotDragToolFlags_NoFit))
      context.send(command::MoveHistogramEdge{channel, k, level});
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

/// The samples outside the bins and, if there is room, the least and greatest of all.
std::string tell_outliers(const Distribution& counted, Range measured) {
  const Type small(small_type);
  const std::string outliers = std::format("below {}, above {}, NaN {}", with_commas(counted.below),
                                           with_commas(counted.above), with_commas(counted.nan));
  const std::string whole = std::format("{}; samples from {:.4g} to {:.4g}", outliers, measured.low, measured.high);
  return measured.low <= measured.high && ImGui::CalcTextSize(whole.c_str()).x < room().x ? whole : outliers;
}

/// `channel` is a place among all four, and `place` among those that are counted.
void draw_channel(Context& context, int channel, std::size_t place, const std::string& name) {
  const SessionSnapshot& session = context.session;
  const auto quantity = std::ranges::find(session.quantities, name, &QuantityInfo::name);
  if (quantity == session.quantities.end()) return note(std::format("This model works out no {}.", name));
  const Summary& summary = session.seen.summary;
  const Distribution& counted = session.seen.channels[place];
  const std::optional<float> sample =
      summary.selection.index != no_index ? std::optional(summary.selection.samples[place]) : std::nullopt;
  const std::string label = quantity->view.is_coordinate
                                ? with_unit(name + " from the corner", session.scene.length_unit)
                                : with_unit(name, quantity->unit);
  const std::string story = sample ? tell_search(counted, *sample, room().x) : "";
  const float story_height = sample ? ImGui::CalcTextSize(story.c_str()).y : 0;
  if (const Plot plot("##counts", room() - ImVec2(0, em(1.1F) + story_height), {label, width_for(counted)},
                      counting_axis("particles", height_for(counted)));
      plot) {
    plot_bars(context, {counted, name, false, [&](double /*low*/) { return context.colours.accent; }});
    if (context.viewer.channels[channel].spacing == Spacing::by_hand) drag_edges(context, channel);
  }
  note(tell_outliers(counted, {summary.channel_ranges[place].low, summary.channel_ranges[place].high}));
  if (sample) note(story);
}

void edit_range(Context& context, int channel, float width) {
  const ChannelState& state = context.viewer.channels[channel];
  std::array range{state.low, state.high};
  ImGui::SetNextItemWidth(width);
  const bool changed = ImGui::DragFloat2("##range", range.data(), (state.high - state.low) / 200, 0, 0, "%.3g");
  tooltip("The first and last edge. Drag them in, and the samples outside are counted as below and above.");
  if (changed) context.send(command::SetHistogramRange{channel, range[0], range[1]});
}

/// The places, among all four, of those that are counted.
std::vector<int> chosen_channels(const Context& context) {
  std::vector<int> chosen;
  for (int k = 0; k < most_channels; ++k) {
    if (context.parameter(std::format("quantity_{}", k + 1)).value != 0) chosen.push_back(k);
  }
  return chosen;
}

std::string quantity_of(const Context& context, int channel) {
  return context.parameter(std::format("quantity_{}", channel + 1)).text();
}

std::string histograms_as_csv(const Context& context) {
  const std::vector<int> chosen = chosen_channels(context);
  const std::vector<Distribution>& counted = context.session.seen.channels;
  std::string csv = "quantity,bin,low,high,count\n";
  for (std::size_t c = 0; c < std::min(chosen.size(), counted.size()); ++c) {
    const Distribution& d = counted[c];
    const std::string name = quantity_of(context, chosen[c]);
    for (std::size_t k = 0; k < d.counts.size(); ++k)
      csv += std::format("{},{},{:.9g},{:.9g},{}\n", name, k, d.edges[k], d.edges[k + 1], d.counts[k]);
    csv += std::format("{0},below,,,{1}\n{0},above,,,{2}\n{0},nan,,,{3}\n", name, d.below, d.above, d.nan);
  }
  return csv;
}

void draw_histograms_title(Context& context) {
  const float width = std::min((room().x - em(3)) / 2, em(5));
  parameter_control(context, "bins", width);
  ImGui::SameLine(0, em(0.2F));
  parameter_control(context, "method", width);
  ImGui::SameLine(0, em(0.2F));
  if (csv_button(context, "Save these counts in the working folder."))
    context.send(command::SaveCsv{"cellglass-histograms", histograms_as_csv(context)});
}

void draw_histograms(Context& context) {
  const float chooser = std::min((room().x - em(0.6F)) / most_channels, em(9));
  for (int k = 1; k <= most_channels; ++k) {
    if (k > 1) ImGui::SameLine(0, em(0.2F));
    parameter_control(context, std::format("quantity_{}", k), chooser);
  }
  const std::vector<int> chosen = chosen_channels(context);
  if (chosen.empty()) return note("Choose a quantity to count.");
  Tiles tiles(chosen.size(), {em(10), em(9)});
  for (std::size_t c = 0; c < chosen.size(); ++c) {
    const std::string spacing = std::format("edges_{}", chosen[c] + 1);
    const Region tile(spacing.c_str(), tiles.next(), no_scrolling);
    parameter_control(context, spacing, std::min(em(5.2F), room().x / 2));
    ImGui::SameLine(0, em(0.2F));
    edit_range(context, chosen[c], std::min(em(7), room().x));
    if (c < context.session.seen.channels.size()) draw_channel(context, chosen[c], c, quantity_of(context, chosen[c]));
  }
}

}  // namespace

Panel histograms_panel() {
  return {.name = "histograms",
          .title = "Histograms",
          .help = "Count up to four quantities, with edges of your choice.",
          .draw = draw_histograms,
          .request = [](const SessionSnapshot& /*session*/) { return DataRequest{.histograms = true}; },
          .draw_title = draw_histograms_title,
          .csv = histograms_as_csv};
}

}  // namespace cellglass
