// The Course panel: the built-in lessons, lecture by lecture, with the student's progress through each.
#include "app/panels/layout/bars.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

std::string progress_words(const CatalogueEntry& lesson, const CourseRecord& record) {
  const auto entry = record.lessons.find(lesson.name);
  if (entry == record.lessons.end()) return "";
  std::vector<std::string> words{entry->second.reached_end ? "finished"
                                                           : std::format("at step {}", entry->second.step + 1)};
  const auto add_share = [&](const std::vector<std::string>& all, const std::set<std::string>& done, const char* what) {
    const auto count = std::ranges::count_if(all, [&](const std::string& one) { return done.contains(one); });
    if (!all.empty()) words.push_back(std::format("{} of {} {}", count, all.size(), what));
  };
  add_share(lesson.questions, entry->second.right, "right");
  add_share(lesson.exercises, record.exercises, "passed");
  return joined(words);
}

void draw_lessons(Context& context) {
  const CourseRecord& record = context.viewer.progress;
  if (button("Write a lesson", "Open the lesson editor beside the workspace.")) show_panel(context.view, "author");
  remember_place(context, "Write a lesson");
  if (const std::optional<LessonStatus>& lesson = context.viewer.lesson) {
    ImGui::SameLine();
    bool automatic = lesson->automatic;
    if (checkbox("advance by itself", automatic, "Go to the next step when this one has been held for its time."))
      context.send(command::AdvanceLessonByItself{automatic});
  }
  std::string unit;
  for (const CatalogueEntry& lesson : catalogue().lessons) {
    if (std::exchange(unit, lesson.unit) != lesson.unit) {
      ImGui::Spacing();
      heading(shortened(unit, room().x - em(2)));
    }
    const auto entry = record.lessons.find(lesson.name);
    const std::size_t step = entry == record.lessons.end() || entry->second.reached_end ? 0 : entry->second.step;
    if (button(lesson.title.c_str(), lesson.description + (step > 0 ? " It goes on from where you stopped." : "")))
      context.send(command::ResumeLesson{lesson.name, step});
    remember_place(context, "lesson " + lesson.name);
    ImGui::SameLine();
    muted(shortened(progress_words(lesson, record), room().x));
  }
}

}  // namespace

Panel lessons_panel() {
  return {.name = "lessons",
          .title = "Course",
          .help = "The lectures and lab sheets, with your progress.",
          .draw = draw_lessons};
}

}  // namespace cellglass
