// The Plots tab: speeds, g(r), and the model's readings over time, each with what theory or experiment says.
#include <algorithm>
#include <numbers>

#include "app/panels/plot.hpp"
#include "app/panels/published.hpp"
#include "engine/io/display.hpp"

namespace cellglass {
namespace {

/// The counts that Maxwell and Boltzmann expect in each bin, for unit masses.
std::vector<double> maxwell(const Snapshot& seen, double temperature) {
  const auto below = [&](double speed) {
    const double x = speed / std::sqrt(2 * temperature);
    return seen.box.dimensions == 2 ? 1 - std::exp(-x * x)
                                    : std::erf(x) - 2 * std::numbers::inv_sqrtpi * x * std::exp(-x * x);
  };
  std::vector<double> expected(seen.speed.counts.size());
  for (std::size_t k = 0; k < expected.size(); ++k) {
    expected[k] = seen.summary.totals.mass * (below(seen.speed.edges[k + 1]) - below(seen.speed.edges[k]));
  }
  return expected;
}

void draw_speeds(Context& context, ImVec2 size, std::string& csv) {
  const Snapshot& seen = context.session.snapshot();
  const auto* temperature = context.session.run().readings.find("temperature");
  const Range width = width_for(seen.speed);
  std::vector<double> middles(seen.speed.counts.size());
  for (std::size_t k = 0; k < middles.size(); ++k) middles[k] = (seen.speed.edges[k] + seen.speed.edges[k + 1]) / 2;
  const std::vector<double> expected = temperature != nullptr && temperature->values.back() > 0
                                           ? maxwell(seen, temperature->values.back())
                                           : std::vector<double>();
  for (std::size_t k = 0; !csv.empty() && k < middles.size(); ++k) {
    csv += std::format("speed,{},{}\n", middles[k], seen.speed.counts[k]) +
           (expected.empty() ? "" : std::format("maxwell_boltzmann,{},{}\n", middles[k], expected[k]));
  }
  const Plot plot("##speeds", size, {with_unit("speed", context.session.scene().length_unit + "/τ"), width},
                  {"particles", {0, 1.2 * height_for(seen.speed).high}}, true);
  if (!plot) return;
  plot_bars(seen.speed, [&](double /*low*/) { return context.colours.accent; });
  if (!expected.empty()) plot_line("Maxwell-Boltzmann", middles, expected, context.colours.reject);
}

void draw_pair_distribution(Context& context, ImVec2 size, std::string& csv) {
  Session& session = context.session;
  const Snapshot& seen = session.snapshot();
  session.wishes.pair_distribution = true;
  for (std::size_t k = 0; !csv.empty() && k < seen.r.size(); ++k) csv += std::format("g,{},{}\n", seen.r[k], seen.g[k]);
  const Plot plot("##g", size, {with_unit("r", session.scene().length_unit), {0, seen.r.empty() ? 1 : seen.r.back()}},
                  {"g(r)", height_for(seen.g.empty() ? 1 : std::max(std::ranges::max(seen.g), 1.0))}, true);
  if (!plot) return;
  plot_line("##measured", seen.r, seen.g, context.colours.accent);
  if (session.display().get<Reference>("reference") == Reference::yarnell)
    plot_points("Yarnell 1973", published::argon_r, published::argon_g, context.colours.reject);
}

Range range_of(const std::vector<double>& values) {
  const auto [low, high] = std::ranges::minmax(values);
  const double margin = std::max(0.1 * (high - low), 0.002 * std::abs(high) + 1e-9);
  return {low - margin, high + margin};
}

void draw_reading(Context& context, const ReadingHistory::Series& series, ImVec2 size) {
  const ReadingHistory& history = context.session.run().readings;
  const auto* scaled_time = history.find("scaled_time");
  const bool against_experiment = series.key == "front" && scaled_time != nullptr &&
                                  context.session.display().get<Reference>("reference") == Reference::martin_moyce;
  std::string name = series.key;
  std::ranges::replace(name, '_', ' ');
  const Plot::Axis x = against_experiment ? Plot::Axis{with_unit("time", scaled_time->unit), {0, 5.5}}
                                          : Plot::Axis{"time (τ)", {history.times.front(), history.times.back()}};
  if (name.ends_with(" energy") && size.y < em(9)) name.replace(name.size() - 7, 7, " E");
  const Plot plot(("##" + series.key).c_str(), size, x,
                  {with_unit(name, series.unit), against_experiment ? Range{0, 10} : range_of(series.values)}, true);
  if (!plot) return;
  plot_line("##measured", against_experiment ? scaled_time->values : history.times, series.values,
            context.colours.accent);
  if (against_experiment)
    plot_points("Martin and Moyce 1952", published::dam_time, published::dam_front, context.colours.reject);
}

}  // namespace

void draw_plots(Context& context) {
  Session& session = context.session;
  const ReadingHistory& history = session.run().readings;
  std::vector<const ReadingHistory::Series*> readings;
  for (const ReadingHistory::Series& series : history.series) {
    if (series.key != "scaled_time") readings.push_back(&series);
  }
  const bool moves = !session.scene().is_still();
  const std::size_t count = readings.size() + (moves ? 2 : 1);
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImVec2 whole = room() - ImVec2(em(2.8F), 0);
  const std::size_t rows = count > 3 && whole.y > em(11) ? 2 : 1;
  const std::size_t columns = (count + rows - 1) / rows;
  const ImVec2 pitch(std::max(whole.x / static_cast<float>(columns), em(9.5F)), whole.y / static_cast<float>(rows));
  const auto per_row = static_cast<std::size_t>(std::max(whole.x / pitch.x + 0.01F, 1.0F));
  std::size_t drawn = 0;
  const auto next = [&] {
    const std::size_t row = drawn / per_row;
    ImGui::SetCursorScreenPos(start + ImVec2(static_cast<float>(drawn++ % per_row), static_cast<float>(row)) * pitch);
    return pitch - ImVec2(4, 2);
  };

  ImGui::SetCursorScreenPos(start + ImVec2(whole.x + em(0.3F), 0));
  std::string csv = csv_button(context, "Save every plot's points in the working folder.") ? "plot,x,y\n" : "";
  if (moves) draw_speeds(context, next(), csv);
  draw_pair_distribution(context, next(), csv);
  for (const auto* series : readings) draw_reading(context, *series, next());
  ImGui::Dummy({0, 0});
  if (csv.empty()) return;
  for (const ReadingHistory::Series& series : history.series) {
    for (std::size_t k = 0; k < history.times.size(); ++k)
      csv += std::format("{},{},{}\n", series.key, history.times[k], series.values[k]);
  }
  export_csv(context, "cellglass-plots", std::move(csv));
}

}  // namespace cellglass
