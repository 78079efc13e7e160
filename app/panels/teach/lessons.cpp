// The Lessons tab: the built-in lessons, and adding the present view to a lesson of one's own.
#include <algorithm>

#include "app/panels/widgets/widgets.hpp"

namespace cellglass {

void draw_lessons(Context& context) {
  Session& session = context.session;
  ViewState& view = context.view;
  const auto open = [&](const std::string& name) {
    session.post([&session, &view, name] { open_anything(name, session, view); });
  };
  int number = 0;
  for (const std::string& name : built_in_lessons()) {
    std::string label = std::format("{}. {}", ++number, name);
    std::ranges::replace(label, '-', ' ');
    if (number > 1) flow(ImGui::CalcTextSize(label.c_str()).x + em());
    if (button(label.c_str(), "Start this lesson. Page Down and Page Up move through it.")) open(name);
  }
  if (view.lesson)
    checkbox("advance by itself", view.lesson->automatic,
             "Go to the next step when this one has been held for its time.");

  ImGui::Spacing();
  heading("Write your own");
  ImGui::SetNextItemWidth(room().x);
  text_field("##caption", view.capture.caption, "caption", "Shown under the scene, and saved with the step.");
  ImGui::SetNextItemWidth(em(12));
  text_field("##lesson", view.lesson_path, "my-lesson.toml", "The lesson file. It is made if it does not exist.");
  ImGui::SameLine();
  if (button("Add this view as a step", "Append the scene, its parameters, the camera and the caption to the file.")) {
    session.post([&session, &view] {
      append_lesson_step(view.lesson_path, session.present_scene(), view.capture.caption, "");
      session.notify("Added a step to " + absolute(Path(view.lesson_path)).string());
    });
  }
  ImGui::SameLine();
  if (button("Play it", "Open the file as a lesson.")) open(view.lesson_path);
}

}  // namespace cellglass
