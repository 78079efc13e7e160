// The bar at the top: the workspaces; play, step, rewind and record; what is running, and on what; and the tools.
#include "app/panels/layout/bars.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "app/render/shared_buffers.hpp"

namespace cellglass {
namespace {

void draw_scrubber(Context& context) {
  const PlaybackStatus& playback = context.viewer.playback;
  if (playback.share_counted < 1 && context.interactive) {
    ImGui::SameLine();
    muted(std::format("counting frames, {:.0f}%", 100 * playback.share_counted));
  }
  if (playback.frames < 2) return;
  int frame = static_cast<int>(playback.frame);
  const int last = static_cast<int>(playback.frames) - 1;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(10));
  if (slider("##frame", frame, {.range = {0, 1.0 * last}, .format = std::format("frame %.0f of {}", last)},
             "Drag through the trajectory. Its frames count from 0."))
    context.send(command::Seek{static_cast<std::size_t>(std::clamp(frame, 0, last))});
  remember_place(context, "frame");
}

void draw_rewind(Context& context) {
  const SessionSnapshot::Moments& moments = context.session.moments;
  if (moments.kept < 2) return;
  int moment = static_cast<int>(moments.position);
  ImGui::SameLine();
  const int kept = static_cast<int>(moments.kept);
  ImGui::SetNextItemWidth(em(6));
  if (slider("##rewind", moment, {.range = {1, 1.0 * kept}, .format = "rewind"},
             std::format("Go back through the last {} moments, which are kept 12 frames apart in at most 1 GiB.",
                         moments.capacity)))
    context.send(command::RewindTo{static_cast<std::size_t>(std::clamp(moment, 1, kept) - 1)});
}

void draw_transport_buttons(Context& context) {
  const bool playing = context.session.playing;
  const std::optional<std::string>& progress = context.viewer.capture_progress;
  if (ImGui::Button(playing ? "Pause###play" : "Play###play", {em(3.4F), 0})) context.send(command::Play{!playing});
  tooltip("Run or stop the simulation (Space).");
  ImGui::SameLine();
  if (button("One step", "Take one step (full stop).")) context.send(command::Step());
  ImGui::SameLine();
  if (button("Reset", "Begin again with these parameters (R).")) context.send(command::Reset());
  ImGui::SameLine();
  const bool recording = progress && context.interactive;
  if (button(recording ? "Stop###record" : "Record###record",
             "Record a clip as the Capture panel says (V). P saves a PNG.", recording)) {
    toggle_recording(context);
  }
  draw_rewind(context);
  draw_scrubber(context);
}

/// The most pressing first, since those that do not fit are left to the tooltip.
std::vector<std::string> facts_of(const Context& context) {
  const SessionSnapshot& session = context.session;
  const Machine& machine = session.machine;
  std::vector<std::string> facts;
  if (context.interactive && context.viewer.capture_progress) facts.push_back(*context.viewer.capture_progress);
  if (context.interactive && context.viewer.is_busy) facts.emplace_back("a slow step is under way");
  facts.push_back(with_commas(session.particles) + " particles");
  if (!session.scene.is_still()) facts.push_back("step " + with_commas(session.seen.clock.step));
  facts.push_back(machine.is_gpu() ? std::format("CUDA, {}", context.buffers.route()) : machine.name);
  if (const double rate = context.view.frames_per_second; context.interactive)
    facts.push_back(rate > 0 ? std::format("{:.0f} fps", rate) : "idle");
  if (machine.is_gpu()) facts.push_back(machine.name);
  if (machine.options.deterministic) facts.emplace_back("deterministic");
  return facts;
}

void draw_facts(const Context& context, float width) {
  const std::vector<std::string> facts = facts_of(context);
  std::string line;
  for (const std::string& fact : facts) {
    const std::string longer = line.empty() ? fact : std::format("{}  ·  {}", line, fact);
    if (ImGui::CalcTextSize(longer.c_str()).x <= width) line = longer;
  }
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(width - ImGui::CalcTextSize(line.c_str()).x, 0.0F));
  muted(line);
  const std::string reason = context.session.machine.fallback_reason + context.buffers.fallback_reason();
  tooltip(std::format("{} {}OpenGL runs on {}.", as_sentence(joined(facts)),
                      reason.empty() ? "" : as_sentence(reason) + " ", gl_renderer()));
}

void panel_button(Context& context, const char* label, const char* name, const char* key) {
  if (!is_registered(name)) return;
  const std::string help = panel_named(name).help + std::string(key);
  if (button(label, help, is_on_show(context.view, name))) toggle_panel(context.view, name);
  remember_place(context, std::string("open ") + name);
}

void draw_switcher(Context& context) {
  ViewState& view = context.view;
  int key = 0;
  for (const WorkspacePlan& plan : workspace_plans()) {
    if (key++ > 0) ImGui::SameLine(0, 1);
    ImGui::PushID(plan.name);
    const bool is_open = &plan == &current_workspace(view) && !view.shows_tools;
    if (button(plan.title, std::format("{} Key: {}.", plan.help, key), is_open)) switch_workspace(view, plan.name);
    ImGui::PopID();
    remember_place(context, std::string("workspace ") + plan.name);
  }
}

void draw_panels_menu(Context& context) {
  if (button("Panels", "Go to any panel.")) ImGui::OpenPopup("panels");
  remember_place(context, "Panels");
  ImGui::SetNextWindowPos(ImGui::GetItemRectMax(), ImGuiCond_Always, {1, 0});
  if (!ImGui::BeginPopup("panels")) return;
  const std::size_t rows = (all_panels().size() + 2) / 3;
  const ImVec2 corner = ImGui::GetCursorPos();
  for (const Panel& panel : all_panels()) {
    const auto [column, row] = std::div(static_cast<int>(&panel - all_panels().data()), static_cast<int>(rows));
    ImGui::SetCursorPos(corner + ImVec2(em(10.5F) * static_cast<float>(column),
                                        ImGui::GetTextLineHeightWithSpacing() * static_cast<float>(row)));
    if (ImGui::Selectable(panel.title, is_on_show(context.view, panel.name), 0, {em(10), 0}))
      show_panel(context.view, panel.name);
    remember_place(context, std::string("choose ") + panel.name);
    tooltip(panel.help);
  }
  ImGui::EndPopup();
}

float tools_width() {
  const ImGuiStyle& style = ImGui::GetStyle();
  float width = -style.ItemSpacing.x;
  for (const char* label : {"Gallery", "Course", "Files", "Panels", "?"})
    width += ImGui::CalcTextSize(label).x + 2 * style.FramePadding.x + style.ItemSpacing.x;
  return std::ceil(width) + 1;
}

void draw_tools(Context& context) {
  ImGui::SameLine(ImGui::GetWindowWidth() - tools_width());
  panel_button(context, "Gallery", "gallery", " Key: G.");
  ImGui::SameLine();
  panel_button(context, "Course", "lessons", "");
  ImGui::SameLine();
  panel_button(context, "Files", "files", "");
  ImGui::SameLine();
  draw_panels_menu(context);
  ImGui::SameLine();
  panel_button(context, "?", "keys", "");
}

bool needs_two_lines(float width) { return width < em(68); }

}  // namespace

float bar_height(float width) {
  return row_height() + (needs_two_lines(width) ? ImGui::GetFrameHeightWithSpacing() : 0);
}

void draw_bar(Context& context) {
  const bool has_two_lines = needs_two_lines(ImGui::GetWindowWidth());
  panel_button(context, "Controls", "controls", " Key: C.");
  ImGui::SameLine(0, em(1.2F));
  draw_switcher(context);
  has_two_lines ? draw_tools(context) : ImGui::SameLine(0, em(1.2F));
  draw_transport_buttons(context);
  ImGui::SameLine();
  draw_facts(context, room().x - (has_two_lines ? em(0.2F) : tools_width() + em(0.8F)));
  if (!has_two_lines) draw_tools(context);
}

}  // namespace cellglass
