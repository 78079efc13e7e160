// The Roofline panel: the neighbour loop's measured rate, under the roofs that this machine was measured to have.
#include "app/panels/charts/chart.hpp"
#include "app/panels/layout/bars.hpp"
#include "app/panels/widgets/plot.hpp"
#include "app/session/roofline.hpp"

namespace cellglass {
namespace {

/// The kernels that only move data have no place on the plot, and are held against the bandwidth alone.
std::string movers_of_data(const SessionSnapshot& session) {
  std::vector<std::string> rates;
  for (const KernelHistory::Kernel& kernel : session.timings.kernels()) {
    const bool is_plotted = std::ranges::count(roofline_points(session), kernel.name, &RooflinePoint::kernel) > 0;
    if (kernel.in_step && !is_plotted && kernel.recent.gigabytes_per_second() > 0)
      rates.push_back(std::format("{} {}", kernel.name, number_text(kernel.recent.gigabytes_per_second())));
  }
  return rates.empty() ? "" : " The other kernels mostly move data, at these GB/s: " + joined(rates) + ".";
}

void draw_roofline(Context& context) {
  const SessionSnapshot& session = context.session;
  const double bandwidth = session.machine.copy_bandwidth, peak = context.viewer.flop_rate;
  std::vector<RooflinePoint> points = roofline_points(session);
  std::erase_if(points, [](const RooflinePoint& point) { return point.microseconds <= 0; });
  if (points.empty() || peak == 0) return note("Play the scene, so that its neighbour loop is timed.");
  const RooflinePoint& last = points.back();
  const double ridge = peak / bandwidth;
  paragraph(std::format(
      "{} does {:.3g} FLOP for each byte, which is on the {} side of the ridge at {:.3g}. It runs at {} GFLOP/s, "
      "{:.2g}% of the roof above it.",
      last.kernel, last.intensity(), last.intensity() < ridge ? "memory" : "arithmetic", ridge,
      number_text(last.gigaflops()), 100 * last.gigaflops() / std::min(peak, bandwidth * last.intensity())));
  const std::string notes = std::format(
      "The roofs are a copy at {} GB/s and multiply-adds at {} GFLOP/s{}. A kernel is given 8 FLOP for each distance "
      "test, and the "
      "fewest bytes that it could move.{}",
      number_text(bandwidth), number_text(peak), session.machine.is_gpu() ? "" : ", in plain compiled code",
      movers_of_data(session));
  const Range x{std::pow(10, std::floor(std::log10(std::min(ridge, last.intensity()) / 3))),
                std::pow(10, std::ceil(std::log10(std::max(ridge, last.intensity()) * 3)))};
  // It starts below a decade, so that the two axes' first labels do not meet in the corner.
  const Range y{0.4 * std::pow(10, std::floor(std::log10(std::min(bandwidth * x.low, last.gigaflops() / 2)))),
                3 * std::max(peak, last.gigaflops())};
  if (const Plot plot("roofline", {room().x, std::max(room().y - em(3.2F), em(7))},
                      {"arithmetic intensity (FLOP/byte)", x, true}, {"GFLOP/s", y, true}, true);
      plot) {
    plot_line("roof", std::array{x.low, ridge, x.high}, std::array{bandwidth * x.low, peak, peak}, context.colours.ink);
    for (const RooflinePoint& point : points)
      plot_points(point.kernel.c_str(), std::array{point.intensity()}, std::array{point.gigaflops()},
                  kernel_colour(point.kernel));
  }
  note(notes);
}

std::string roofline_csv(const Context& context) {
  const double peak = context.viewer.flop_rate;
  std::string csv = std::format("point,flop_per_byte,gflop_per_second\nridge,{},{}\n",
                                peak / context.session.machine.copy_bandwidth, peak);
  for (const RooflinePoint& point : roofline_points(context.session)) {
    if (point.microseconds > 0) csv += std::format("{},{},{}\n", point.kernel, point.intensity(), point.gigaflops());
  }
  return csv;
}

}  // namespace

Panel roofline_panel() {
  return {
      .name = "roofline",
      .title = "Roofline",
      .help = "Whether memory or arithmetic limits the neighbour loop.",
      .draw = draw_roofline,
      .request = [](const SessionSnapshot&) { return DataRequest{.flop_rate = true}; },
      .draw_title = [](Context& context) { muted(shortened("measured on " + context.session.machine.name, room().x)); },
      .csv = roofline_csv};
}

}  // namespace cellglass
