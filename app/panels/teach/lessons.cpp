// The Lessons panel: the built-in lessons, and adding the present view to a lesson of one's own.
#include <algorithm>

#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

void draw_lessons(Context& context) {
  ViewState& view = context.view;
  int number = 0;
  for (const std::string& name : context.viewer.built_in_lessons) {
    std::string label = std::format("{}. {}", ++number, name);
    std::ranges::replace(label, '-', ' ');
    if (number > 1) flow(ImGui::CalcTextSize(label.c_str()).x + em());
    if (button(label.c_str(), "Start this lesson. Page Down and Page Up move through it."))
      context.send(command::OpenPath{name});
  }
  if (const std::optional<LessonStatus>& lesson = context.viewer.lesson) {
    bool automatic = lesson->automatic;
    if (checkbox("advance by itself", automatic, "Go to the next step when this one has been held for its time."))
      context.send(command::AdvanceLessonByItself{automatic});
  }

  ImGui::Spacing();
  heading("Write your own");
  ImGui::SetNextItemWidth(room().x);
  text_field("##caption", view.caption, "caption", "Shown under the scene, and saved with the step.");
  ImGui::SetNextItemWidth(em(12));
  text_field("##lesson", view.lesson_path, "my-lesson.toml", "The lesson file. It is made if it does not exist.");
  ImGui::SameLine();
  if (button("Add this view as a step", "Append the scene, its parameters, the camera and the caption to the file."))
    context.send(command::AddLessonStep{view.lesson_path, view.caption});
  ImGui::SameLine();
  if (button("Play it", "Open the file as a lesson.")) context.send(command::OpenPath{view.lesson_path});
}

}  // namespace

Panel lessons_panel() {
  return {.name = "lessons", .title = "Lessons", .help = "Follow a lesson, or write one.", .draw = draw_lessons};
}

}  // namespace cellglass
