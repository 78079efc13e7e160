#include "app/panels/widgets/plot.hpp"

#include <algorithm>
#include "app/panels/charts/chart.hpp"

namespace cellglass {
namespace {

int format_tick(double value, char* buffer, int size, void* span) {
  const bool fine = *static_cast<const double*>(span) < 0.02 * std::abs(value);
  const std::string label = fine ? std::format("{:.6g}", value)
                                 : compact(std::abs(value) < 1e-12 * *static_cast<const double*>(span) ? 0 : value);
  return std::snprintf(buffer, size, "%s", label.c_str());
}

/// Two to six round values, since ImPlot's own choice leaves a small plot with one label or none.
std::vector<double> ticks_in(Range range, float pixels, bool whole) {
  const double rough = std::max((range.high - range.low) / std::clamp(pixels / em(3.2F), 2.4F, 6.0F), whole ? 1.0 : 0);
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : rough > decade ? 2 : 1);
  std::vector<double> ticks;
  for (int k = 0; k < 12; ++k) {
    const double tick = (std::ceil(range.low / step - 1e-9) + k) * step;
    if (tick <= range.high) ticks.push_back(tick);
  }
  return ticks;
}

/// Every second or third decade, and so on, if one at each would be too close. Otherwise none, and ImPlot chooses.
std::vector<double> decades_in(Range range, float pixels, float least_gap) {
  const double stride = std::ceil(std::log10(range.high / range.low) * least_gap / std::max(pixels, least_gap));
  std::vector<double> ticks;
  for (int k = 0; stride > 1 && k < 40; ++k) {
    const double tick = std::pow(10, std::ceil(std::log10(range.low) - 1e-9) + k * stride);
    if (tick <= range.high) ticks.push_back(tick);
  }
  return ticks;
}

/// The name is cut short before the unit is.
std::string fitted_label(const std::string& label, float length) {
  const std::size_t unit = std::min(label.rfind(" ("), label.size());
  return chart::fitted(label.substr(0, unit), length - chart::width_of(label.substr(unit))) + label.substr(unit);
}

}  // namespace

Plot::Plot(const char* id, ImVec2 size, const Axis& x, const Axis& y, bool legend)
    : open_(size.x > em(3) && size.y > em(2.5F) &&
            ImPlot::BeginPlot(id, size,
                              (legend ? ImPlotFlags_CanvasOnly & ~ImPlotFlags_NoLegend : ImPlotFlags_CanvasOnly))) {
  if (!open_) return;
  std::array<double, 2> spans{};
  for (const auto& [which, axis, pixels] : {std::tuple{ImAxis_X1, &x, size.x}, {ImAxis_Y1, &y, 1.6F * size.y}}) {
    const bool inverted = axis->range.low > axis->range.high;
    Range range = inverted ? Range{axis->range.high, axis->range.low} : axis->range;
    if (!std::isfinite(range.high - range.low)) range = {0, 1};
    if (range.high <= range.low) range.high = range.low + std::max(1.0, std::abs(range.low));
    double& span = spans[which == ImAxis_X1 ? 0 : 1] = range.high - range.low;
    const std::string label = fitted_label(axis->label, which == ImAxis_X1 ? size.x - em(1.5F) : size.y - em(2));
    ImPlot::SetupAxis(which, label.empty() ? nullptr : label.c_str(),
                      ImPlotAxisFlags_NoHighlight | (inverted ? ImPlotAxisFlags_Invert : 0));
    if (axis->logarithmic) ImPlot::SetupAxisScale(which, ImPlotScale_Log10);
    ImPlot::SetupAxisLimits(which, range.low, range.high, ImPlotCond_Always);
    ImPlot::SetupAxisFormat(which, format_tick, &span);
    const bool is_x = which == ImAxis_X1;
    std::vector<double> ticks = axis->logarithmic
                                    ? decades_in(range, (is_x ? size.x : size.y) - em(4), em(is_x ? 3 : 1.3F))
                                    : ticks_in(range, pixels, axis->whole);
    // A label of three characters or more at the very right would be cut off.
    if (which == ImAxis_X1 && !inverted && ticks.size() > 2 && compact(ticks.back()).size() > 2 &&
        (range.high - ticks.back()) / span * pixels < em(0.5F))
      ticks.pop_back();
    if (!ticks.empty()) ImPlot::SetupAxisTicks(which, ticks.data(), static_cast<int>(ticks.size()));
  }
  if (legend) ImPlot::SetupLegend(ImPlotLocation_NorthEast, ImPlotLegendFlags_NoButtons);
  ImPlot::SetupFinish();
}

Plot::~Plot() {
  if (open_) ImPlot::EndPlot();
}

Tiles::Tiles(std::size_t count, ImVec2 least) : start_(ImGui::GetCursorScreenPos()) {
  constexpr float best_aspect = 1.5F;
  const ImVec2 gap = ImGui::GetStyle().ItemSpacing;
  float best = -1;
  for (std::size_t columns = 1; columns <= count; ++columns) {
    const std::size_t rows = (count + columns - 1) / columns;
    const ImVec2 size = (room() + gap) / ImVec2(static_cast<float>(columns), static_cast<float>(rows)) - gap;
    const float worth = std::min(size.x / best_aspect, size.y);
    if (columns > 1 && (size.x < least.x || worth <= best)) continue;
    best = worth;
    columns_ = columns;
    size_ = {std::floor(size.x), std::floor(std::max(size.y, least.y))};
  }
}

ImVec2 Tiles::next() {
  const std::size_t row = used_ / columns_;
  const ImVec2 place(static_cast<float>(used_++ % columns_), static_cast<float>(row));
  ImGui::SetCursorScreenPos(start_ + place * (size_ + ImGui::GetStyle().ItemSpacing));
  return size_;
}

Range height_for(double tallest) {
  return {0, std::exp2(std::ceil(2 * std::log2(std::max(1.08 * tallest, 1e-9))) / 2)};
}

Range height_for(const Distribution& distribution) {
  return height_for(distribution.counts.empty() ? 1 : std::max(std::ranges::max(distribution.counts), 1U));
}

Range width_for(const Distribution& distribution) {
  return {distribution.edges.empty() ? 0 : distribution.edges.front(), distribution.top()};
}

Plot::Axis counting_axis(std::string label, Range range) { return {std::move(label), range, false, true}; }

Distribution centred(Distribution distribution) {
  for (double& edge : distribution.edges) edge -= 0.5;
  return distribution;
}

void plot_bar(double left, double right, double height, ImU32 colour) {
  if (height <= 0) return;
  const ImVec2 top_left = ImPlot::PlotToPixels(left, height);
  ImVec2 bottom_right = ImPlot::PlotToPixels(right, 0);
  if (bottom_right.x - top_left.x > 4) bottom_right.x -= 1;
  bottom_right.x = std::max(bottom_right.x, top_left.x + 1.5F);
  ImPlot::PushPlotClipRect();
  ImPlot::GetPlotDrawList()->AddRectFilled({top_left.x, std::min(top_left.y, bottom_right.y - 1)}, bottom_right,
                                           colour);
  ImPlot::PopPlotClipRect();
}

void plot_line(const char* label, std::span<const double> x, std::span<const double> y, glm::vec4 colour) {
  ImPlot::SetNextLineStyle(vec(colour));
  ImPlot::PlotLine(label, x.data(), y.data(), static_cast<int>(x.size()));
}

void plot_points(const char* label, std::span<const double> x, std::span<const double> y, glm::vec4 colour) {
  ImPlot::SetNextLineStyle(vec(colour));
  ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, IMPLOT_AUTO, vec(colour), 0, vec(colour));
  ImPlot::PlotScatter(label, x.data(), y.data(), static_cast<int>(x.size()));
}

void plot_marker(double x, glm::vec4 colour) {
  ImPlot::SetNextLineStyle(vec(colour));
  ImPlot::PlotInfLines("##marker", &x, 1);
}

}  // namespace cellglass
