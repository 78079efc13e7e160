// The Race tab: every structure timed on the present particles, and sweeps of one setting.
#include <algorithm>
#include <ranges>

#include "app/panels/widgets/plot.hpp"
#include "app/session/race_report.hpp"

namespace cellglass {
namespace {

/// A copy of the particles, in memory order, that another thread can own.
struct Entry {
  std::vector<Vec3d> points;
  RaceInput input;

  explicit Entry(Session& session) {
    Simulation& simulation = session.run().simulation;
    simulation.finish();
    const Particles& particles = simulation.particles();
    input = {.box = particles.box(), .search = simulation.search().options(), .device = session.machine().options};
    if (session.scene().is_still()) {
      points = *simulation.recipe().points;
      return;
    }
    input.step = simulation.clock().step;
    for (const Position& p : download(simulation.device(), particles.positions().current, particles.size()))
      points.push_back(decode(input.box, p));
  }
  RaceInput with_points() const { return {points, input.box, input.search, input.device, input.step}; }
};

template <class Result>
void start(Session& session, std::unique_ptr<Job<Result>>& job,
           std::function<Result(const RaceInput&, const Progress&)> work) {
  session.post([&session, &job, work = std::move(work)] {
    job = std::make_unique<Job<Result>>(
        [entry = Entry(session), work](const Progress& progress) { return work(entry.with_points(), progress); });
  });
}

template <class Result>
void draw_progress(Job<Result>& job) {
  const auto status = job.status();
  if (button("Cancel", "Stop after the measurement in hand.")) job.cancel();
  ImGui::SameLine();
  ImGui::ProgressBar(static_cast<float>(status.share), {room().x, 0}, status.next.c_str());
  note("The simulation waits meanwhile, so as not to disturb the timings.");
}

void draw_buttons(Context& context) {
  RaceState& state = context.view.race;
  if (button("Race", "Time every structure on these particles, and check each one's pairs.", true)) {
    state.points.clear();
    start<RaceReport>(context.session, state.race,
                      [k = state.queries_per_build](const RaceInput& input, const Progress& progress) {
                        return run_race(input, k, progress);
                      });
  }
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(9));
  ImGui::SliderFloat("##queries", &state.queries_per_build, 1, 100, "queries a build: %.0f",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  tooltip("How many times you would search the structure before building it again.");
  ImGui::SameLine(0, em(1.5F));
  if (button("Sweep", "Plot the time against one setting, for the structure in use.")) {
    state.result.reset();
    state.points.clear();
    state.points_over = state.sweep_over;
    start<std::vector<SweepEntry>>(
        context.session, state.sweep,
        [over = static_cast<SweepOver>(state.sweep_over)](const RaceInput& input, const Progress& progress) {
          return run_sweep(input, over, progress);
        });
  }
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(6));
  choose("##over", state.sweep_over, {"cell size", "skin", "particles"}, "The setting to sweep.");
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
  const RaceState& state = context.view.race;
  std::vector<double> x;
  std::vector<double> builds;
  std::vector<double> queries;
  for (const auto& [value, row, step] : state.points) {
    if (!row.skip_reason.empty()) continue;
    x.push_back(value);
    builds.push_back(row.sorted_build.median / 1000);
    queries.push_back(row.query.median / 1000);
  }
  if (x.empty()) return note(as_sentence(state.points[0].row.skip_reason));
  const bool by_count = state.points_over == static_cast<int>(SweepOver::particles);
  const double slowest = std::max(std::ranges::max(builds), std::ranges::max(queries));
  const double fastest = std::min(std::ranges::min(builds), std::ranges::min(queries));
  constexpr std::array labels{"cell width (cutoffs)", "skin (cutoffs)", "particles"};
  // A Verlet table that grows too wasteful gives way to the plain list, so the kernels can change along the way.
  const SweepEntry& last = *std::ranges::find(state.points | std::views::reverse, "",
                                              [](const SweepEntry& point) { return point.row.skip_reason; });
  const bool alike = std::ranges::all_of(state.points, [&](const SweepEntry& point) {
    return !point.row.skip_reason.empty() || kernels_of(point.row) == kernels_of(last.row);
  });
  const Plot plot("##sweep", room(),
                  {std::format("{}, with {} ({}){}", labels[state.points_over], last.row.structure,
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

}  // namespace

void draw_race(Context& context) {
  RaceState& state = context.view.race;
  if (state.race) return draw_progress(*state.race);
  if (state.sweep) return draw_progress(*state.sweep);
  draw_buttons(context);
  if (state.result) {
    note(race_verdict(*state.result));
    return draw_table(*state.result);
  }
  if (!state.points.empty()) return draw_sweep(context);
  note(
      "Each structure is built and queried at three cell sizes, from the order that the particles are in now and from "
      "its own. One with tuned kernels races with its plain ones too. Its pairs are checked against brute force in "
      "float64.");
}

}  // namespace cellglass
