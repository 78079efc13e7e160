// What each kernel costs: a stacked history, and a table of means beside the device's copy bandwidth.
#include <algorithm>

#include "app/panels/widgets/plot.hpp"
#include "app/render/scene_renderer.hpp"

namespace cellglass {
namespace {

using Kernel = KernelHistory::Kernel;

/// Drawing is listed, but is no part of the history or the shares, since OpenGL's way of doing it would be none.
bool is_drawing(const Kernel* kernel) { return kernel->is_drawing; }

void draw_history(Context& context, ImVec2 size) {
  const KernelHistory& history = context.session.timings;
  const std::size_t frames = history.marks().size();
  std::vector<double> x(frames);
  std::vector<std::vector<double>> levels(1, std::vector<double>(frames));
  for (std::size_t k = 0; k < frames; ++k) x[k] = static_cast<double>(k + 1) - static_cast<double>(frames);
  for (const Kernel& kernel : history.kernels()) {
    levels.push_back(levels.back());
    for (std::size_t k = 0; k < frames && !is_drawing(&kernel); ++k) levels.back()[k] += kernel.microseconds[k] / 1000;
  }
  // One slow frame must not flatten all the others.
  std::vector<double> totals = levels.back();
  std::ranges::sort(totals);
  const double tall = frames == 0
                          ? 1
                          : std::max(totals[frames * 9 / 10],
                                     frames > 3 ? std::min(levels.back()[frames - 1], levels.back()[frames - 3]) : 0);

  const Plot plot("##history", size, {"frames ago", {std::max(30.0, static_cast<double>(frames) - 1), 0}},
                  {"time (ms)", height_for(1.1 * tall)});
  if (!plot) return;
  for (double& ago : x) ago = -ago;
  for (std::size_t k = 0; k < history.kernels().size(); ++k) {
    ImPlot::SetNextFillStyle(vec(kernel_colour(history.kernels()[k].name)), 0.95F);
    ImPlot::PlotShaded(history.kernels()[k].name.c_str(), x.data(), levels[k].data(), levels[k + 1].data(),
                       static_cast<int>(frames));
  }
  for (std::size_t k = 1; k < frames; ++k) {
    if (!history.marks()[k]) continue;
    const ImVec2 top(ImPlot::PlotToPixels(x[k], 0).x, ImPlot::GetPlotPos().y);
    ImPlot::GetPlotDrawList()->AddTriangleFilled(top - ImVec2(em(0.16F), 0), top + ImVec2(em(0.16F), 0),
                                                 top + ImVec2(0, em(0.4F)), packed(context.colours.ink));
  }
}

std::string as_rate(double gigabytes_per_second) {
  if (gigabytes_per_second < 0.005) return "<0.01";
  return std::format("{:.{}f}", gigabytes_per_second,
                     gigabytes_per_second < 1     ? 2
                     : gigabytes_per_second < 100 ? 1
                                                  : 0);
}

void cell(const std::string& words, bool is_heading = false) {
  ImGui::TableNextColumn();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(room().x - ImGui::CalcTextSize(words.c_str()).x, 0.0F));
  is_heading ? muted(words) : text(words);
}

/// Only what is exactly nothing or everything reads as 0% or 100%.
std::string as_share(double share) {
  return share > 0 && share < 0.005    ? "<1%"
         : share >= 0.995 && share < 1 ? ">99%"
                                       : std::format("{:.0f}%", 100 * share);
}

std::string describe(const Kernel& kernel) {
  const KernelHistory::Cost& cost = kernel.recent;
  const std::string spread = std::format(" Over frames, its median is {} and its 95th percentile {}.",
                                         as_time(kernel.median), as_time(kernel.p95));
  if (!kernel.in_step) return "Runs once a frame, for the picture and the panels." + spread;
  if (cost.runs == cost.periods) return std::format("Ran in each of the last {:.0f} steps.", cost.periods) + spread;
  if (cost.runs == 0) return std::format("Was launched in each of the last {:.0f} steps, and idled.", cost.periods);
  return std::format(
      "Ran in {:.0f} of the last {:.0f} steps, for {} each time. In the rest it was launched, and idled.", cost.runs,
      cost.periods, as_time(cost.one_run()));
}

void draw_headings(bool pinned) {
  ImGui::TableSetupColumn("kernel", 0, 1.85F);
  for (const float weight : {1.1F, 0.9F, 0.8F, 0.85F}) ImGui::TableSetupColumn("", 0, weight);
  if (pinned) ImGui::TableSetupColumn("", 0, 1.15F);
  ImGui::TableNextColumn();
  muted("kernel");
  for (const auto& [title, help] :
       {std::pair{"mean", "Its total time over the steps, or over the frames if it runs once a frame."},
        {"ran", "The share of steps in which it did its work."},
        {"share", "Of the total time of all these kernels, but for drawing."},
        {"GB/s", "The least that it must read and write, over the time of the launches that did their work."}}) {
    cell(title, true);
    tooltip(help);
  }
  if (pinned) cell("vs pinned", true);
}

void draw_table(Context& context, const char* id, std::span<const Kernel* const> kernels, double total, float width) {
  const auto& baseline = context.view.baseline;
  if (!ImGui::BeginTable(id, baseline ? 6 : 5, ImGuiTableFlags_SizingStretchSame, {width, 0})) return;
  draw_headings(baseline.has_value());
  for (const Kernel* kernel : kernels) {
    ImGui::TableNextColumn();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled(corner + ImVec2(0, em(0.18F)), corner + ImVec2(em(0.55F), em(0.73F)),
                                              packed(kernel_colour(kernel->name)), 2);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + em(0.8F));
    text(kernel->name);
    tooltip(describe(*kernel));
    const KernelHistory::Cost& cost = kernel->recent;
    cell(as_time(cost.mean()));
    cell(kernel->in_step ? as_share(cost.share_run()) : "a frame");
    cell(is_drawing(kernel) ? "–" : as_share(cost.microseconds / total));
    cell(cost.bytes > 0 ? as_rate(cost.gigabytes_per_second()) : "–");
    if (!baseline) continue;
    const auto pinned = baseline->kernels.find(kernel->name);
    cell(pinned == baseline->kernels.end() ? "new" : std::format("× {:.2f}", cost.mean() / pinned->second));
  }
  ImGui::EndTable();
}

/// Such as "tuned kernels, CUB histograms, OpenGL spheres".
std::string path_that_ran(const Context& context) {
  const SessionSnapshot& session = context.session;
  const auto method = static_cast<HistogramMethod>(context.parameter("method").value);
  std::string kernels = measure(context.session, "kernels");
  if (kernels == "tuned" || kernels == "plain") kernels += " kernels";
  std::string path = std::format("{}, {} histograms", kernels,
                                 method == HistogramMethod::tuned                             ? "tuned"
                                 : method == HistogramMethod::cub && session.machine.is_gpu() ? "CUB"
                                                                                              : "plain");
  if (context.renderer.rasteriser() == Rasteriser::opengl) path += ", OpenGL spheres";
  if (context.renderer.rasteriser() == Rasteriser::kernels) path += ", kernel spheres";
  return path;
}

void draw_title(Context& context) {
  const SessionSnapshot& session = context.session;
  const Machine& machine = session.machine;
  auto& baseline = context.view.baseline;
  ImGui::AlignTextToFramePadding();
  heading("Kernel timings");
  ImGui::SameLine();
  const double step = session.timings.step_time();
  std::string line = std::format("{}   |   step {}", path_that_ran(context), as_time(step));
  if (baseline) line += std::format(" (pinned {})", as_time(baseline->step));
  const std::string rate =
      step > 0 ? std::format(", {} particle-steps/s", compact(1e6 * session.particles / step)) : "";
  const std::string marker = std::format("   |   marker {:.2g} µs", machine.marker_cost);
  const std::string copy = as_rate(machine.copy_bandwidth) + " GB/s";
  const std::array endings{std::format("{}{}   |   {}: a copy runs at {}", rate, marker, machine.name, copy),
                           std::format("{}{}   |   copy {}", rate, marker, copy),
                           std::format("{}   |   copy {}", marker, copy), marker};
  const auto fits = [&](const std::string& ending) {
    return ImGui::CalcTextSize((line + ending).c_str()).x < room().x - em(6);
  };
  muted(line + *std::find_if(endings.begin(), endings.end() - 1, fits));
  tooltip(std::format(
      "Each launch is timed between two markers, and so includes the cost of one: {:.2g} µs, as measured here. The "
      "history stacks one step and one frame's panels. A triangle marks a rebuilt list or a grown buffer.",
      machine.marker_cost));

  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(room().x - em(5.6F), 0.0F));
  if (!button("Pin baseline", "Remember these means, and show each kernel against them. Press again to forget.",
              baseline.has_value()))
    return;
  if (baseline) return baseline.reset();
  baseline = {.step = step};
  for (const Kernel& kernel : session.timings.kernels()) {
    if (kernel.recent.mean() > 0) baseline->kernels[kernel.name] = kernel.recent.mean();
  }
}

void draw_timings(Context& context) {
  draw_title(context);
  std::vector<const Kernel*> kernels;
  double total = 0;
  for (const Kernel& kernel : context.session.timings.kernels()) {
    if (kernel.recent.mean() > 0) kernels.push_back(&kernel);
    if (!is_drawing(&kernel)) total += kernel.recent.microseconds;
  }
  std::ranges::stable_partition(kernels, std::not_fn(is_drawing));

  // The table wraps into as many columns as the height calls for, and the history takes the rest.
  const Type small(small_type + 0.04F);
  const ImVec2 size = room();
  const auto rows = static_cast<std::size_t>(std::max(size.y / ImGui::GetTextLineHeight() - 1, 1.0F));
  const std::size_t tables = std::max<std::size_t>((kernels.size() + rows - 1) / rows, 1);
  const float table_width =
      std::min(em(context.view.baseline ? 22 : 18.5F), size.x * 0.78F / static_cast<float>(tables));
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float plot_width = size.x - static_cast<float>(tables) * (table_width + em(0.8F));
  draw_history(context, {plot_width, size.y});
  ImGui::SetCursorScreenPos(start + ImVec2(plot_width + em(0.8F), 0));
  if (kernels.empty()) return muted("Play or step to time the kernels.");
  const std::size_t each = (kernels.size() + tables - 1) / tables;
  for (std::size_t first = 0; first < kernels.size(); first += each) {
    if (first > 0) ImGui::SameLine(0, em(0.8F));
    draw_table(context, std::format("table {}", first).c_str(),
               std::span(kernels).subspan(first, std::min(each, kernels.size() - first)), total, table_width);
  }
}

}  // namespace

Panel timings_panel() {
  return {.name = "timings", .title = "Kernel timings", .help = "What each kernel costs.", .draw = draw_timings};
}

}  // namespace cellglass
