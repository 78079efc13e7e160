// The Race tab: every structure timed on the present particles, and sweeps of one setting.
#include <algorithm>
#include <ranges>

#include "app/jobs/race_report.hpp"
#include "app/panels/widgets/plot.hpp"

namespace cellglass {
namespace {

void draw_progress(Context& context, const WorkStatus& status) {
  if (button("Cancel", "Stop after the measurement in hand.")) context.send(command::CancelRace());
  ImGui::SameLine();
  ImGui::ProgressBar(static_cast<float>(status.share), {room().x, 0}, status.words.c_str());
  note("The simulation waits meanwhile, so as not to disturb the timings.");
}

void draw_buttons(Context& context) {
  RaceForm& form = context.view.race;
  if (button("Race", "Time every structure on these particles, and check each one's pairs.", true))
    context.send(command::StartRace{form.queries_per_build});
  remember_place(context, "Race");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(9));
  ImGui::SliderFloat("##queries", &form.queries_per_build, 1, 100, "queries a build: %.0f",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  tooltip("How many times you would search the structure before building it again.");
  ImGui::SameLine(0, em(1.5F));
  if (button("Sweep", "Plot the time against one setting, for the structure in use."))
    context.send(command::StartSweep{static_cast<SweepOver>(form.sweep_over)});
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(6));
  choose("##over", form.sweep_over, {"cell size", "skin", "particles"}, "The setting to sweep.");
}

void draw_table(const RaceReport& result) {
  const Type small(small_type + 0.04F);
  const auto table = race_table(result);
  if (ImGui::BeginTable("race", static_cast<int>(table[0].size()), ImGuiTableFlags_SizingStretchProp)) {
    for (const auto& row : table) {
      ImGui::TableNextRow();
      for (const std::string& field : row) {
        ImGui::TableNextColumn();
        &row == table.data() ? muted(field) : text(field);
      }
    }
    ImGui::EndTable();
  }
}

void draw_sweep(Context& context) {
  const RaceStatus& race = context.viewer.race;
  std::vector<double> x;
  std::vector<double> builds;
  std::vector<double> queries;
  for (const auto& [value, row, step] : race.sweep) {
    if (!row.skip_reason.empty()) continue;
    x.push_back(value);
    builds.push_back(row.sorted_build.median / 1000);
    queries.push_back(row.query.median / 1000);
  }
  if (x.empty()) return note(as_sentence(race.sweep[0].row.skip_reason));
  const bool by_count = race.swept == SweepOver::particles;
  const double slowest = std::max(std::ranges::max(builds), std::ranges::max(queries));
  const double fastest = std::min(std::ranges::min(builds), std::ranges::min(queries));
  constexpr std::array labels{"cell width (cutoffs)", "skin (cutoffs)", "particles"};
  // A Verlet table that grows too wasteful gives way to the plain list, so the kernels can change along the way.
  const SweepEntry& last = *std::ranges::find(race.sweep | std::views::reverse, "",
                                              [](const SweepEntry& point) { return point.row.skip_reason; });
  const bool alike = std::ranges::all_of(race.sweep, [&](const SweepEntry& point) {
    return !point.row.skip_reason.empty() || kernels_of(point.row) == kernels_of(last.row);
  });
  const Plot plot("##sweep", room(),
                  {std::format("{}, with {} ({}){}", labels[static_cast<std::size_t>(race.swept)], last.row.structure,
                               alike ? kernels_of(last.row) : "some tuned, some plain",
                               last.step ? ", at step " + with_commas(*last.step) : ""),
                   {x.front(), x.back()},
                   by_count},
                  {"time (ms)", by_count ? Range{fastest / 2, slowest * 2} : height_for(slowest), by_count}, true);
  if (!plot) return;
  for (const auto& [name, times, colour] :
       {std::tuple{"build, sorted", &builds, kernel_colour("fill")}, {"query", &queries, kernel_colour("interact")}}) {
    plot_line(name, x, *times, colour);
    plot_points(name, x, *times, colour);
  }
}

void draw_race(Context& context) {
  const RaceStatus& race = context.viewer.race;
  if (race.running) return draw_progress(context, *race.running);
  draw_buttons(context);
  if (race.report) {
    note(race_verdict(*race.report));
    return draw_table(*race.report);
  }
  if (!race.sweep.empty()) return draw_sweep(context);
  note(
      "Each structure is built and queried at three cell sizes, from the order that the particles are in now and from "
      "its own. One with tuned kernels races with its plain ones too. Its pairs are checked against brute force in "
      "float64.");
}

}  // namespace

Panel race_panel() {
  return {.name = "race", .title = "Race", .help = "Time every structure on these particles.", .draw = draw_race};
}

}  // namespace cellglass
