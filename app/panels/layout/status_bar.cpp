// Play, step, reset, rewind and record; then what is running, and on what.
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

void draw_scrubber(Context& context) {
  Session& session = context.session;
  if (session.share_of_file_counted() < 1 && context.interactive) {
    ImGui::SameLine();
    muted(std::format("counting frames, {:.0f}%", 100 * session.share_of_file_counted()));
  }
  if (session.file_frames() < 2) return;
  int frame = static_cast<int>(session.file_frame());
  const int last = static_cast<int>(session.file_frames()) - 1;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(13));
  if (ImGui::SliderInt("##frame", &frame, 0, last, std::format("frame %d of {}", last).c_str(),
                       ImGuiSliderFlags_AlwaysClamp))
    session.post([&session, frame] { session.seek(frame); });
  remember_place(context, "frame");
  tooltip("Drag through the trajectory, or Ctrl-click to type a frame. They count from 0.");
}

void draw_rewind(Session& session) {
  const Rewind& rewind = session.run().rewind;
  if (rewind.size() < 2) return;
  int moment = static_cast<int>(rewind.position());
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(7));
  if (ImGui::SliderInt("##rewind", &moment, 1, static_cast<int>(rewind.size()), "rewind", ImGuiSliderFlags_NoInput)) {
    session.post([&session, moment] {
      if (std::cmp_less_equal(moment, session.run().rewind.size())) session.rewind_to(moment - 1);
    });
  }
  tooltip(std::format("Go back through the last {} moments, which are kept 12 frames apart in at most 1 GiB.",
                      rewind.capacity()));
}

void draw_transport_buttons(Context& context) {
  Session& session = context.session;
  CaptureState& capture = context.view.capture;
  if (ImGui::Button(session.playing ? "Pause###play" : "Play###play", {em(3.4F), 0}))
    session.playing = !session.playing;
  tooltip("Run or stop the simulation (Space).");
  ImGui::SameLine();
  if (button("Step", "Take one step (full stop).")) session.post([&session] { session.step(); });
  ImGui::SameLine();
  if (button("Reset", "Begin again with these parameters (R).")) session.post([&session] { session.reset(); });
  ImGui::SameLine();
  const bool recording = capture.progress && context.interactive;
  if (button(recording ? "Stop###record" : "Record###record",
             "Record a clip as the Capture tab says (V). P saves a PNG.", recording)) {
    capture.requested = capture.progress ? CaptureState::Action::stop : CaptureState::Action::start;
  }
  draw_rewind(session);
  draw_scrubber(context);
  if (!recording) return;
  ImGui::SameLine();
  const ImVec2 dot = ImGui::GetCursorScreenPos() + ImVec2(em(0.5F), ImGui::GetFrameHeight() / 2);
  ImGui::GetWindowDrawList()->AddCircleFilled(dot, em(0.3F), IM_COL32(235, 70, 70, 255));
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + em(1.1F));
  text(*capture.progress);
}

}  // namespace

void draw_status_bar(Context& context) {
  draw_transport_buttons(context);
  Session& session = context.session;
  const Machine& machine = session.machine();
  const SharedBuffers& buffers = session.run().buffers;
  std::vector<std::string> facts{with_commas(session.simulation().particles().size()) + " particles",
                                 "step " + with_commas(session.snapshot().clock.step),
                                 machine.is_gpu() ? std::format("CUDA, {}", buffers.route()) : machine.name};
  if (session.scene().is_still()) facts.erase(facts.begin() + 1);
  if (machine.is_gpu()) facts.push_back(machine.name);
  if (machine.options.deterministic) facts.emplace_back("deterministic");
  if (context.interactive) facts.push_back(std::format("{:.0f} fps", context.view.frames_per_second));
  std::string line;
  for (const std::string& fact : facts) line += (line.empty() ? "" : "   |   ") + fact;

  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(room().x - ImGui::CalcTextSize(line.c_str()).x, 0.0F));
  text(line);
  const std::string reason = machine.fallback_reason + buffers.fallback_reason();
  tooltip(std::format("{}OpenGL runs on {}.", reason.empty() ? "" : as_sentence(reason) + " ", gl_renderer()));
}

}  // namespace cellglass
