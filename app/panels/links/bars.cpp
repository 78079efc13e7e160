#include "app/panels/links/bars.hpp"

#include <algorithm>

#include "app/panels/links/pointing.hpp"
#include "app/panels/links/wording.hpp"

namespace cellglass {
namespace {

Pointer pointer_to_bar(const Bars& bars, std::size_t k) {
  const std::vector<double>& edges = bars.counted.edges;
  if (bars.quantity.empty()) return pointer::ByOccupancy{edges[k], edges[k + 1]};
  return pointer::ByQuantity{bars.quantity, edges[k], edges[k + 1]};
}

/// A column behind a bar, which shows where something is lit however small its share.
void shade_column(double left, double right, ImU32 colour) {
  const float top = ImPlot::GetPlotPos().y;
  const float from = ImPlot::PlotToPixels(left, 0).x;
  const ImVec2 bottom_right = ImPlot::PlotToPixels(right, 0);
  ImPlot::PushPlotClipRect();
  ImPlot::GetPlotDrawList()->AddRectFilled({from, top}, bottom_right, colour);
  ImPlot::PopPlotClipRect();
}

/// A needle on the bar that holds the one particle or cell.
void mark_bar(double middle, ImU32 colour) {
  const ImVec2 foot = ImPlot::PlotToPixels(middle, 0);
  const ImVec2 head(foot.x, ImPlot::GetPlotPos().y);
  ImDrawList& list = *ImPlot::GetPlotDrawList();
  list.AddLine(head, foot, colour, em(0.1F));
  list.AddTriangleFilled(head - ImVec2(em(0.26F), 0), head + ImVec2(em(0.26F), 0), head + ImVec2(0, em(0.4F)), colour);
}

void hover_bar(Context& context, const Bars& bars, double value) {
  const Distribution& counted = bars.counted;
  const auto k = static_cast<std::size_t>(std::ranges::upper_bound(counted.edges, value) - counted.edges.begin()) - 1;
  if (k >= counted.counts.size() || counted.counts[k] == 0) return point_at(context, {});
  const Pointer bar = pointer_to_bar(bars, k);
  const std::string words =
      std::format("{} {}", number_of(counted.counts[k], bars.quantity.empty() ? "cell" : "particle"), name_range(bar));
  if (context.session.next_stage != 0) return hint(words + " after the last step");
  point_at(context, bar);
  hint(words);
}

}  // namespace

void plot_bars(Context& context, const Bars& bars) {
  const Distribution& counted = bars.counted;
  const Palette& colours = context.colours;
  const double shift = bars.is_whole ? 0.5 : 0;
  const bool has_lit = context.session.next_stage == 0 && !counted.lit.empty() && lit_in(context).particles > 0;
  const bool is_one = lit_in(context).index != no_index || (bars.quantity.empty() && lit_in(context).has_cell);
  for (std::size_t k = 0; k < counted.counts.size(); ++k) {
    const double left = counted.edges[k] - shift;
    const double right = counted.edges[k + 1] - shift;
    const bool shows_share = has_lit && !is_one;
    if (shows_share && counted.lit[k] > 0) shade_column(left, right, packed(colours.accent, 0.13F));
    plot_bar(left, right, counted.counts[k],
             shows_share ? packed(colours.muted, 0.4F) : packed(bars.colour_of(counted.edges[k])));
    if (shows_share) plot_bar(left, right, counted.lit[k], packed(colours.accent));
  }
  for (std::size_t k = 0; has_lit && is_one && k < counted.counts.size(); ++k) {
    if (counted.lit[k] > 0) mark_bar((counted.edges[k] + counted.edges[k + 1]) / 2 - shift, needle_colour(context));
  }
  if (context.interactive) {
    context.view.places[bars.quantity.empty() ? "occupancy" : "bars of " + bars.quantity] = {ImPlot::GetPlotPos(),
                                                                                             ImPlot::GetPlotSize()};
  }
  if (ImPlot::IsPlotHovered()) hover_bar(context, bars, ImPlot::GetPlotMousePos().x + shift);
}

}  // namespace cellglass
