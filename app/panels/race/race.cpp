// The Race panel: every structure timed on the present particles, and sweeps of one setting.
#include <algorithm>

#include "app/jobs/race_report.hpp"
#include "app/panels/race/race_charts.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

using TextTable = std::vector<std::vector<std::string>>;

/// The headline is large if the panel is, and wraps.
void draw_headline(std::string_view words) {
  const Type large(room().x > em(36) && room().y > em(18) ? 1.35F : 1, true);
  ImGui::PushTextWrapPos(0);
  text(words);
  ImGui::PopTextWrapPos();
}

/// The rest of the panel, but for notes at the bottom. They are left to the tooltip if the chart needs its `least`.
chart::Area above_notes(const std::string& notes, float least) {
  chart::Area area = chart::rest_of_panel();
  const Type small(small_type);
  const float height = ImGui::CalcTextSize(notes.c_str(), nullptr, false, area.width()).y;
  if (area.height() < least + height + em(0.4F)) return area;
  ImGui::SetCursorScreenPos(area.cut_bottom(height).low);
  note(notes);
  area.cut_bottom(em(0.4F));
  return area;
}

float type_for_chart(chart::Area area) { return area.width() > em(36) && area.height() > em(16) ? 1 : small_type; }

void draw_progress(Context& context, const WorkStatus& status) {
  const bool is_sweeping = context.view.race.is_sweeping;
  if (button("Cancel", "Stop after the measurement in hand.")) context.send(command::CancelRace());
  remember_place(context, "Cancel race");
  ImGui::SameLine();
  const chart::Area track = chart::rest_of_panel().cut_top(ImGui::GetFrameHeight());
  chart::fill(track, context.colours.field, 1, em(0.18F));
  chart::fill(chart::Area(track).cut_left(static_cast<float>(status.share) * track.width()), context.colours.accent,
              0.45F, em(0.18F));
  ImGui::NewLine();
  ImGui::Dummy({0, em(0.2F)});
  draw_headline(std::format("Timing {}{}", is_sweeping ? "point " : "", status.words));
  note("The simulation waits meanwhile, so as not to disturb the timings.");
  ImGui::Dummy({0, em(0.3F)});
  const chart::Area area = chart::rest_of_panel();
  if (!is_sweeping) return chart::draw_starting_lanes(context, status.words, area);
  if (area.height() < em(2)) return;
  chart::fill(area, context.colours.field, 0.4F);
  chart::label((area.low + area.high) / 2, {0.5F, 0.5F},
               chart::fitted("The curves appear when every point has been timed.", area.width()),
               context.colours.muted);
}

void start_race(Context& context) {
  context.view.race.is_sweeping = false;
  context.send(command::StartRace{context.view.race.queries_per_build});
}

void draw_race_buttons(Context& context) {
  RaceForm& form = context.view.race;
  if (button("Race", "Time every structure on these particles, and check each one's pairs.", true)) start_race(context);
  remember_place(context, "Race");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(std::min(em(8), room().x));
  if (slider("##queries", form.queries_per_build, {{1, 100}, "queries a build: %.0f", true},
             "How many times you would search the structure before building it again."))
    form.queries_per_build = std::round(form.queries_per_build);
  flow(chart::button_width("Sweep") + em(6.6F));
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + (ImGui::GetCursorPosX() > em(5) ? em(0.8F) : 0));
  if (button("Sweep", "Plot the time against one setting: of the structure in use or, for the skin, of verlet.")) {
    form.is_sweeping = true;
    context.send(command::StartSweep{static_cast<SweepOver>(form.sweep_over)});
  }
  remember_place(context, "Sweep");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(5.6F));
  choose("##over", form.sweep_over, {"cell size", "skin", "particles"}, "The setting to sweep.");
}

/// At the right of the row of buttons, or else on the next.
void draw_export_buttons(Context& context, const std::string& stem, const std::function<std::string()>& csv) {
  const float width = chart::button_width("Figures") + chart::button_width("CSV") - ImGui::GetStyle().ItemSpacing.x;
  flow(width);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(room().x - width - 1, 0.0F));
  bool& shows_figures = context.view.race.shows_figures;
  if (button("Figures", "Show every figure as text. Press again for the chart.", shows_figures))
    shows_figures = !shows_figures;
  remember_place(context, "Figures");
  ImGui::SameLine();
  if (csv_button(context, "Save the figures in the working folder.")) context.send(command::SaveCsv{stem, csv()});
  ImGui::Dummy({0, room().y > em(16) ? em(0.2F) : 0});
}

void draw_figures(const TextTable& table, const std::string& notes) {
  const Region scrolling("figures", room(), ImGuiWindowFlags_HorizontalScrollbar);
  const Type small(room().x > em(46) ? 1 : small_type);
  std::vector<float> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t k = 0; k < row.size(); ++k) widths[k] = std::max(widths[k], chart::width_of(row[k]) + em(0.8F));
  }
  const bool is_roomy = room().y > em(2.5F) * static_cast<float>(table.size());
  for (const auto& row : table) {
    if (is_roomy) ImGui::Dummy({0, em(0.3F)});
    float x = 0;
    for (std::size_t k = 0; k < row.size(); x += widths[k++]) {
      if (k > 0) ImGui::SameLine(x);
      &row == table.data() ? muted(row[k]) : text(row[k]);
    }
  }
  ImGui::Dummy({0, em(0.4F)});
  note(notes);
}

void use_entry(Context& context, const RaceEntry& row) {
  send_choice(context, "structure", row.structure);
  if (row.cell_width > 0)
    context.send(command::Set{"cell_size", nearest_allowed(context.parameter("cell_size"), row.cell_size)});
}

void draw_report(Context& context, const RaceReport& report) {
  RaceForm& form = context.view.race;
  draw_export_buttons(context, "cellglass-race", [&] { return race_csv(report); });
  const std::string verdict = race_verdict(report);
  if (form.shows_figures) return draw_figures(race_table(report), verdict);

  const bool like_for_like = form.like_for_like && !report.plain_rows.empty();
  const std::vector<RaceEntry>& rows = like_for_like ? report.plain_rows : report.rows;
  const RaceEntry& first = rows.front();
  draw_headline(first.verified ? race_standing(rows, report.queries_per_build) : "No structure could be recommended");
  tooltip(verdict);
  if (first.verified) {
    if (button(std::format("Use {}###use", first.structure).c_str(),
               "Give the scene this structure, with the kernels and the cell size that it raced with.")) {
      use_entry(context, first);
      if (!report.plain_rows.empty()) send_choice(context, "kernels", like_for_like ? "plain" : "tuned");
    }
    remember_place(context, "Use winner");
    if (!report.plain_rows.empty()) flow(chart::button_width("like for like") + em(1.5F));
  }
  if (!report.plain_rows.empty()) {
    checkbox("like for like", form.like_for_like, "Rank the structures with plain kernels for all.");
    remember_place(context, "like for like");
  }
  const auto bars = static_cast<float>(race_table(report).size());
  const chart::Area area = above_notes(verdict, em(1.1F) * (bars + 3));
  const Type type(type_for_chart(area));
  if (area.height() >= chart::line_height() * (bars + 3.8F))
    return chart::draw_race_bars(context, report, like_for_like, area);
  // A panel too short for every bar scrolls.
  ImGui::SetCursorScreenPos(area.low);
  const Region scrolling("bars", room());
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(room().x, chart::line_height() * (bars + 3.8F));
  chart::draw_race_bars(context, report, like_for_like, {corner, corner + size});
  ImGui::Dummy(size);
}

void use_point(Context& context, const SweepReport& sweep, const SweepReport::Point& point) {
  if (sweep.over == SweepOver::particles) return context.send(command::Set{"particles", point.value});
  if (sweep.over == SweepOver::cell_size) return use_entry(context, point.row);
  send_choice(context, "structure", point.row.structure);
  context.send(command::Set{"skin", point.value});
}

double stride_now(const SessionSnapshot& session) {
  const Settings& settings = session.scene.recipe.settings;
  if (session.scene.is_still() || !settings.has("timestep")) return 0;
  return session.seen.summary.totals.top_speed * settings.get("timestep") / session.search.cutoff;
}

void draw_sweep(Context& context) {
  const RaceStatus& race = context.viewer.race;
  RaceForm& form = context.view.race;
  if (!form.stride) form.stride = stride_now(context.session);
  const SweepReport sweep(race.sweep, race.swept, form.queries_per_build, form.stride.value_or(0));
  draw_export_buttons(context, "cellglass-sweep", [&] { return sweep.csv(); });
  const std::string notes = sweep.notes();
  if (form.shows_figures) return draw_figures(sweep.table(), notes);

  draw_headline(sweep.headline());
  tooltip(notes);
  const bool is_count = sweep.over == SweepOver::particles;
  if (sweep.best && !(is_count && context.session.scene.file)) {
    const SweepReport::Point& best = sweep.points[*sweep.best];
    if (button(std::format("Use {}###use", sweep.setting(best)).c_str(),
               is_count ? "Begin the scene again with so many particles."
                        : "Give the scene this setting, and the structure that was swept."))
      use_point(context, sweep, best);
    remember_place(context, "Use best");
  }
  if (sweep.points.empty()) return note(notes);
  const chart::Area area = above_notes(notes, em(12));
  const Type type(type_for_chart(area));
  chart::draw_sweep_curves(context, sweep, area);
}

void draw_invitation(Context& context) {
  ImGui::Dummy({0, em(0.2F)});
  draw_headline(
      std::format("Which structure is fastest on these {} particles?", with_commas(context.session.particles)));
  note(
      "Each structure is built and queried at three cell sizes, from the order that the particles are in now and from "
      "its own. One with tuned kernels races with its plain ones too. Its pairs are checked against brute force in "
      "float64.");
  if (room().y < em(10)) return;
  ImGui::Dummy({0, em(0.2F)});
  {
    const Type large(1.2F, true);
    if (button("  Start the race  ", "Time every structure on the particles as they stand.", true)) start_race(context);
  }
  ImGui::Dummy({0, em(0.3F)});
  const std::string notes =
      "Sweep keeps one structure, and plots its time against the cell size, the skin or the number of particles.";
  chart::draw_starting_lanes(context, std::nullopt, above_notes(notes, em(12)));
}

std::string standings_csv(const Context& context) {
  const RaceStatus& race = context.viewer.race;
  const RaceForm& form = context.view.race;
  if (race.report) return race_csv(*race.report);
  if (race.sweep.empty()) throw InputError("the race has no numbers until it has been run");
  return SweepReport(race.sweep, race.swept, form.queries_per_build, form.stride.value_or(stride_now(context.session)))
      .csv();
}

void draw_race(Context& context) {
  const RaceStatus& race = context.viewer.race;
  if (race.running || race.sweep.empty()) context.view.race.stride.reset();
  if (race.running) return draw_progress(context, *race.running);
  draw_race_buttons(context);
  if (race.report) return draw_report(context, *race.report);
  race.sweep.empty() ? draw_invitation(context) : draw_sweep(context);
}

}  // namespace

Panel race_panel() {
  return {.name = "race",
          .title = "Race",
          .help = "Time every structure on these particles.",
          .draw = draw_race,
          .csv = standings_csv};
}

}  // namespace cellglass
