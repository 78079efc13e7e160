// The Capture panel: a form for stills and clips.
#include <algorithm>

#include "app/panels/panels.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

void draw_capture(Context& context) {
  CaptureForm& form = context.view.capture;
  const bool recording = context.viewer.capture_progress.has_value();
  ImGui::BeginDisabled(recording);
  std::vector<std::string> contents = panel_names();
  contents.insert(contents.begin(), "whole window");
  ImGui::SetNextItemWidth(em(7.5F));
  choose("##content", form.content, contents, "The whole window, the scene alone, or one panel.");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(7));
  if (ImGui::InputInt2("pixels", form.size.data()))
    form.size = {std::clamp(form.size[0], 16, largest_picture()), std::clamp(form.size[1], 16, largest_picture())};
  tooltip("Width and height, whatever the window's.");
  flow(em(7));
  checkbox("transparent", form.transparent, "Leave out the background. It needs PNG, and suits the scene alone.");
  flow(em(6));
  bool turntable = context.viewer.turntable;
  if (checkbox("turntable", turntable, "Turn the camera once in twelve seconds."))
    context.send(command::Turntable{turntable});

  ImGui::SetNextItemWidth(em(7.5F));
  choose("##format", form.format, {"MP4", "GIF", "PNG sequence"},
         "What a clip is saved as, unless its name says otherwise.");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(7));
  slider("##seconds", form.seconds,
         {.range = {0, 60}, .format = form.seconds < 0.5F ? "until stopped" : "%.0f seconds"},
         "The clip's length. Each frame holds the same number of steps, however slow the machine.");
  form.seconds = std::clamp(form.seconds, 0.0F, 60.0F);
  flow(em(7));
  checkbox("timings as CSV", form.csv, "Write each frame's counts and kernel times beside the clip.");

  ImGui::SetNextItemWidth(room().x - em(7.5F));
  text_field("##path", form.path, "cellglass-001, and so on, in the working folder",
             "A name that ends in .png, .svg, .pdf, .csv, .mp4 or .gif, or a folder.");
  ImGui::SameLine();
  checkbox("replace it", form.replace, "Overwrite a file of that name, once.");
  ImGui::SetNextItemWidth(room().x);
  text_field("##caption", context.view.caption, "caption", "Shown under the scene.");
  ImGui::SetNextItemWidth(em(4));
  choose("##still", form.still_format, {CaptureForm::still_formats.begin(), CaptureForm::still_formats.end()},
         "SVG and PDF have real text and lines. CSV has the numbers of one panel's plots.");
  ImGui::SameLine();
  if (button("Save a still", "A PNG carries its scene: drop it on the window to get back here (P)."))
    request_capture(context, command::Capture::Action::still);
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (button(recording ? "Stop" : "Record a clip", "Start or stop recording (V).", true)) toggle_recording(context);
}

}  // namespace

Panel capture_panel() {
  return {.name = "capture", .title = "Capture", .help = "Save a still or record a clip.", .draw = draw_capture};
}

}  // namespace cellglass
