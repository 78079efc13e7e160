// Play, step, reset, rewind and record; then what is running, and on what.
#include "app/panels/layout/bars.hpp"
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
  ImGui::SetNextItemWidth(em(13));
  if (ImGui::SliderInt("##frame", &frame, 0, last, std::format("frame %d of {}", last).c_str(),
                       ImGuiSliderFlags_AlwaysClamp))
    context.send(command::Seek{static_cast<std::size_t>(frame)});
  remember_place(context, "frame");
  tooltip("Drag through the trajectory, or Ctrl-click to type a frame. They count from 0.");
}

void draw_rewind(Context& context) {
  const SessionSnapshot::Moments& moments = context.session.moments;
  if (moments.kept < 2) return;
  int moment = static_cast<int>(moments.position);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(7));
  if (ImGui::SliderInt("##rewind", &moment, 1, static_cast<int>(moments.kept), "rewind", ImGuiSliderFlags_NoInput))
    context.send(command::RewindTo{static_cast<std::size_t>(moment - 1)});
  tooltip(std::format("Go back through the last {} moments, which are kept 12 frames apart in at most 1 GiB.",
                      moments.capacity));
}

void draw_transport_buttons(Context& context) {
  const bool playing = context.session.playing;
  const std::optional<std::string>& progress = context.viewer.capture_progress;
  if (ImGui::Button(playing ? "Pause###play" : "Play###play", {em(3.4F), 0})) context.send(command::Play{!playing});
  tooltip("Run or stop the simulation (Space).");
  ImGui::SameLine();
  if (button("Step", "Take one step (full stop).")) context.send(command::Step());
  ImGui::SameLine();
  if (button("Reset", "Begin again with these parameters (R).")) context.send(command::Reset());
  ImGui::SameLine();
  const bool recording = progress && context.interactive;
  if (button(recording ? "Stop###record" : "Record###record",
             "Record a clip as the Capture tab says (V). P saves a PNG.", recording)) {
    toggle_recording(context);
  }
  draw_rewind(context);
  draw_scrubber(context);
  if (!recording) return;
  ImGui::SameLine();
  const ImVec2 dot = ImGui::GetCursorScreenPos() + ImVec2(em(0.5F), ImGui::GetFrameHeight() / 2);
  ImGui::GetWindowDrawList()->AddCircleFilled(dot, em(0.3F), IM_COL32(235, 70, 70, 255));
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + em(1.1F));
  text(*progress);
}

}  // namespace

void draw_status_bar(Context& context) {
  draw_transport_buttons(context);
  const SessionSnapshot& session = context.session;
  const Machine& machine = session.machine;
  const SharedBuffers& buffers = context.buffers;
  std::vector<std::string> facts{with_commas(session.particles) + " particles",
                                 "step " + with_commas(session.seen.clock.step),
                                 machine.is_gpu() ? std::format("CUDA, {}", buffers.route()) : machine.name};
  if (session.scene.is_still()) facts.erase(facts.begin() + 1);
  if (machine.is_gpu()) facts.push_back(machine.name);
  if (machine.options.deterministic) facts.emplace_back("deterministic");
  if (context.interactive) facts.push_back(std::format("{:.0f} fps", context.view.frames_per_second));
  if (context.interactive && context.viewer.is_busy) facts.insert(facts.begin(), "a slow step is under way");
  std::string line;
  for (const std::string& fact : facts) line += (line.empty() ? "" : "   |   ") + fact;

  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(room().x - ImGui::CalcTextSize(line.c_str()).x, 0.0F));
  text(line);
  const std::string reason = machine.fallback_reason + buffers.fallback_reason();
  tooltip(std::format("{}OpenGL runs on {}.", reason.empty() ? "" : as_sentence(reason) + " ", gl_renderer()));
}

}  // namespace cellglass
