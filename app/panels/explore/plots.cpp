// The Plots panel: speeds, g(r), and the model's readings over time, each with what theory or experiment says.
#include <algorithm>
#include <numbers>

#include "app/panels/explore/published.hpp"
#include "app/panels/links/bars.hpp"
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

std::vector<double> middles_of(const Distribution& bars) {
  std::vector<double> middles(bars.counts.size());
  for (std::size_t k = 0; k < middles.size(); ++k) middles[k] = (bars.edges[k] + bars.edges[k + 1]) / 2;
  return middles;
}

/// Empty if the model has no temperature.
std::vector<double> expected_speeds(const SessionSnapshot& session) {
  const auto* temperature = session.readings.find("temperature");
  if (temperature == nullptr || temperature->values.back() <= 0) return {};
  return maxwell(session.seen, temperature->values.back());
}

Reference reference_in(const Context& context) { return context.viewer.display.get<Reference>("reference"); }

void draw_speeds(Context& context, ImVec2 size) {
  const Snapshot& seen = context.session.seen;
  const std::vector<double> expected = expected_speeds(context.session);
  const Plot plot("##speeds", size, {with_unit("speed", speed_unit(context.session)), width_for(seen.speed)},
                  {"particles", {0, 1.2 * height_for(seen.speed).high}}, true);
  if (!plot) return;
  plot_bars(context, {seen.speed, "speed", false, [&](double /*low*/) { return context.colours.accent; }});
  if (!expected.empty())
    plot_line(size.x > em(13) ? "Maxwell-Boltzmann" : "Maxwell", middles_of(seen.speed), expected,
              context.colours.reject);
}

void add_to_csv(std::string& csv, std::string_view plot, std::span<const double> x, std::span<const double> y) {
  for (std::size_t k = 0; k < x.size(); ++k) csv += std::format("{},{},{}\n", plot, x[k], y[k]);
}

/// A few words for the plot's heading, and then the whole of what g(r) assumes.
std::pair<std::string, std::string> describe_g(const Snapshot& seen, Index particles) {
  std::vector<std::string> brief;
  std::string whole = "A running mean over about 30 frames, of the distances from ";
  if (seen.g_centres > 0 && seen.g_centres < particles) {
    brief.push_back(std::format("sample of {}", with_commas(seen.g_centres)));
    whole += std::format("{} particles, drawn afresh in each.", with_commas(seen.g_centres));
  } else {
    whole += "every particle.";
  }
  const auto sides = std::span(seen.box.boundaries).first(seen.box.dimensions);
  const auto has = [&](Boundary boundary) { return std::ranges::count(sides, boundary) > 0; };
  if (has(Boundary::wall) || has(Boundary::open)) {
    brief.emplace_back("edge-corrected");
    whole += std::format(" It is 1 for an ideal gas that fills {}, which loses neighbours at its edges too.",
                         has(Boundary::open) ? "the least box that holds the particles" : "the box to its walls");
    whole += " Particles that fill only part of that give more than 1.";
  }
  return {joined(brief), whole};
}

void draw_pair_distribution(Context& context, ImVec2 size) {
  const SessionSnapshot& session = context.session;
  const Snapshot& seen = session.seen;
  const bool against_experiment = reference_in(context) == Reference::yarnell;
  const auto [brief, whole] = describe_g(seen, session.particles);
  ImGui::BeginGroup();
  if (!brief.empty()) {
    const float top = ImGui::GetCursorPosY();
    const Type small(small_type);
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + size.x);
    muted(brief);
    ImGui::PopTextWrapPos();
    size.y -= ImGui::GetCursorPosY() - top;
  }
  const double tallest =
      std::max(seen.g.empty() ? 1 : std::ranges::max(seen.g), against_experiment ? published::argon_g[0] : 1);
  if (const Plot plot("##g", size, {with_unit("r", session.scene.length_unit), {0, seen.r.empty() ? 1 : seen.r.back()}},
                      {"g(r)", height_for(tallest)}, true);
      plot) {
    plot_line("##measured", seen.r, seen.g, context.colours.accent);
    if (against_experiment)
      plot_points("Yarnell 1973, 85 K", published::argon_r, published::argon_g, context.colours.reject);
  }
  ImGui::EndGroup();
  tooltip(whole);
}

Range range_of(const std::vector<double>& values) {
  const auto [low, high] = std::ranges::minmax(values);
  const double margin = std::max(0.1 * (high - low), 0.002 * std::abs(high) + 1e-9);
  return {low - margin, high + margin};
}

void draw_reading(Context& context, const ReadingHistory::Series& series, ImVec2 size) {
  const ReadingHistory& history = context.session.readings;
  const auto* scaled_time = history.find("scaled_time");
  const bool against_experiment =
      series.key == "front" && scaled_time != nullptr && reference_in(context) == Reference::martin_moyce;
  std::string name = series.key;
  std::ranges::replace(name, '_', ' ');
  const Plot::Axis x = against_experiment ? Plot::Axis{with_unit("time", scaled_time->unit), {0, 5.5}}
                                          : Plot::Axis{with_unit("time", context.session.time_unit),
                                                       {history.times.front(), history.times.back()}};
  if (name.ends_with(" energy") && size.y < em(9)) name.replace(name.size() - 7, 7, " E");
  const Plot plot(("##" + series.key).c_str(), size, x,
                  {with_unit(name, series.unit), against_experiment ? Range{0, 10} : range_of(series.values)}, true);
  if (!plot) return;
  plot_line("##measured", against_experiment ? scaled_time->values : history.times, series.values,
            context.colours.accent);
  if (against_experiment)
    plot_points("Martin and Moyce 1952", published::dam_time, published::dam_front, context.colours.reject);
}

void draw_plots(Context& context) {
  const SessionSnapshot& session = context.session;
  const ReadingHistory& history = session.readings;
  std::vector<const ReadingHistory::Series*> readings;
  for (const ReadingHistory::Series& series : history.series) {
    if (series.key != "scaled_time") readings.push_back(&series);
  }
  const bool moves = !session.scene.is_still();
  Tiles tiles(readings.size() + (moves ? 2 : 1), {em(9.5F), em(5.5F)});
  if (moves) draw_speeds(context, tiles.next());
  draw_pair_distribution(context, tiles.next());
  for (const auto* series : readings) draw_reading(context, *series, tiles.next());
  ImGui::SameLine(0, 0);
  ImGui::Dummy({0, 0});
}

std::string plots_as_csv(const Context& context) {
  const SessionSnapshot& session = context.session;
  const Snapshot& seen = session.seen;
  const ReadingHistory& history = session.readings;
  std::string csv = "plot,x,y\n";
  const std::vector<double> middles = session.scene.is_still() ? std::vector<double>() : middles_of(seen.speed);
  const std::vector<double> expected = expected_speeds(session);
  for (std::size_t k = 0; k < middles.size(); ++k) {
    csv += std::format("speed,{},{}\n", middles[k], seen.speed.counts[k]);
    if (!expected.empty()) csv += std::format("maxwell_boltzmann,{},{}\n", middles[k], expected[k]);
  }
  add_to_csv(csv, "g", seen.r, seen.g);
  if (reference_in(context) == Reference::yarnell)
    add_to_csv(csv, "yarnell_1973", published::argon_r, published::argon_g);
  for (const ReadingHistory::Series& series : history.series) add_to_csv(csv, series.key, history.times, series.values);
  const auto* front = history.find("front");
  const auto* scaled_time = history.find("scaled_time");
  if (front != nullptr && scaled_time != nullptr && reference_in(context) == Reference::martin_moyce) {
    add_to_csv(csv, "front_by_scaled_time", scaled_time->values, front->values);
    add_to_csv(csv, "martin_moyce_1952", published::dam_time, published::dam_front);
  }
  return csv;
}

void draw_plots_title(Context& context) {
  if (csv_button(context, "Save every plot's points in the working folder."))
    context.send(command::SaveCsv{"cellglass-plots", plots_as_csv(context)});
}

}  // namespace

Panel plots_panel() {
  return {.name = "plots",
          .title = "Plots",
          .help = "Speeds, g(r) and the model's readings, with published figures.",
          .draw = draw_plots,
          .request = [](const SessionSnapshot& /*session*/) { return DataRequest{.pair_distribution = true}; },
          .draw_title = draw_plots_title,
          .csv = plots_as_csv};
}

}  // namespace cellglass
