// Each frame's kernels as a stack: one step's, and then those that run once a frame.
#include <algorithm>

#include "app/panels/charts/kernels.hpp"

namespace cellglass::chart {
namespace {

/// In microseconds. It moves in steps so as not to flicker, and one slow frame does not flatten all the others.
double top_of(const KernelHistory& history) {
  const std::size_t frames = history.marks().size();
  std::vector<double> totals(frames);
  for (const KernelHistory::Kernel& kernel : history.kernels()) {
    for (std::size_t k = 0; k < frames && !kernel.is_drawing; ++k) totals[k] += kernel.microseconds[k];
  }
  const double lately = frames > 3 ? std::min(totals[frames - 1], totals[frames - 3]) : 0;
  std::ranges::sort(totals);
  return std::exp2(std::ceil(2 * std::log2(std::max(1.15 * std::max(totals[frames * 9 / 10], lately), 1.0))) / 2);
}

void draw_frame(Context& context, std::size_t frame, Area column, const Scale& y) {
  const KernelHistory& history = context.session.timings;
  double level = 0;
  for (const KernelHistory::Kernel& kernel : history.kernels()) {
    if (kernel.is_drawing) continue;
    const double time = kernel.microseconds[frame];
    const Area part{{column.low.x, std::max(y(level + time), column.low.y)}, {column.high.x, y(level)}};
    level += time;
    if (part.height() < 0.1F) continue;
    fill(part, kernel_colour(kernel.name), emphasis(context, kernel.name));
    if (!has_mouse(part)) continue;
    point_at_kernel(context, kernel.name);
    const std::size_t ago = history.marks().size() - 1 - frame;
    details(kernel.name, kernel_colour(kernel.name),
            std::format("{}{}, {}.{}", fine_time(time), kernel.in_step ? " a step" : "",
                        ago == 0 ? "in the last frame" : std::format("{} frame{} ago", ago, ago == 1 ? "" : "s"),
                        history.marks()[frame] ? " The triangle marks a rebuilt list or a grown buffer." : ""));
  }
}

}  // namespace

void draw_history(Context& context, Area area) {
  const KernelHistory& history = context.session.timings;
  const Palette& colours = context.colours;
  const std::size_t frames = history.marks().size();
  if (frames == 0 || area.width() < em(8) || area.height() < 3 * line_height()) return;
  context.view.places["history"] = {area.low, area.high - area.low};
  Area under = area.cut_bottom(line_height() + 1);
  const Area beside = area.cut_left(width_of("888 ms") + em(0.35F));
  const Area marks = area.cut_top(em(0.4F));
  under.low.x = area.low.x;
  const Scale y{{0, top_of(history)}, area.high.y, area.low.y};
  const Scale x{{0, std::max(30.0, static_cast<double>(frames))}, area.high.x, area.low.x};

  fill(area, colours.field, 0.4F);
  const std::vector<double> levels = y.ticks(std::max(1.25F * line_height(), area.height() / 7));
  for (const double level : levels) {
    rule({area.low.x, y(level)}, {area.high.x - 1, y(level)}, colours.muted, 0.14F);
    label({beside.high.x - em(0.3F), std::clamp(y(level), beside.low.y + line_height() / 2, area.high.y)}, {1, 0.5F},
          time_tick(level, levels), colours.muted);
  }
  std::vector<double> ticks = x.ticks(std::max(em(5), area.width() / 7));
  std::ranges::reverse(ticks);
  const auto words = [&](double ago) {
    return ago == 0 ? "now" : std::format("{:.0f}{}", ago, ago == ticks.front() ? " frames ago" : "");
  };
  label_ticks(x, ticks, under, words, colours.muted);

  for (std::size_t k = 0; k < frames; ++k) {
    const auto ago = static_cast<double>(frames - k);
    draw_frame(context, k, {{std::round(x(ago)), area.low.y}, {std::round(x(ago - 1)), area.high.y}}, y);
    if (k == 0 || !history.marks()[k]) continue;
    const ImVec2 tip(x(ago - 0.5), marks.high.y - 1);
    const float half = std::clamp((x(0) - x(1)) / 2, 1.0F, em(0.16F));
    ImGui::GetWindowDrawList()->AddTriangleFilled(tip, {tip.x - half, marks.low.y}, {tip.x + half, marks.low.y},
                                                  packed(colours.muted));
  }
}

}  // namespace cellglass::chart
