#include "app/cli/handout.hpp"

#include <format>

#include "app/capture/handout.hpp"
#include "app/capture/png.hpp"
#include "app/cli/output.hpp"
#include "app/window/interrupt.hpp"

namespace cellglass {
namespace {

void play_lesson_step(Viewer& viewer, std::optional<int> frames) {
  const double hold = viewer.lesson()->step().hold;
  const int count = viewer.snapshot().playing ? frames.value_or(static_cast<int>(std::ceil(30 * hold))) : 1;
  for (int frame = 0; frame < count; ++frame) {
    if (interrupted()) throw Error("interrupted, so no handout was written");
    viewer.pass_time(hold / count);
    viewer.apply(command::DismissNotice{});
    viewer.update(Pace::exact);
    check_nothing_went_wrong(viewer);
  }
  viewer.refresh();
}

}  // namespace

void check_nothing_went_wrong(const Viewer& viewer) {
  if (!viewer.snapshot().blow_up.empty()) throw BlowUp(viewer.snapshot().blow_up);
  if (const auto& notice = viewer.state().notice; notice && notice->is_error) throw InputError(notice->text);
}

std::string play_for_handout(Application& app, const GuiOptions& options, std::optional<int> frames) {
  Viewer& viewer = app.viewer;
  const Lesson& lesson = viewer.lesson()->lesson();
  app.view.hides_caption = true;
  Gui gui(false);
  ProgressLine progress;
  std::vector<HandoutStep> steps;
  for (const LessonStep& step : lesson.steps) {
    progress.show(std::format("step {} of {}", steps.size() + 1, lesson.steps.size()));
    if (!steps.empty()) viewer.apply(command::GoToLessonStep{steps.size()});
    if (viewer.lesson()->is_predicting()) viewer.apply(command::ShowAnswer{});
    play_lesson_step(viewer, frames);
    viewer.apply(command::ShowAnswer{});
    viewer.refresh();

    gui.draw(app, options);  // ImGui's tables take a frame to find their sizes
    const Target& picture = gui.draw(app, options);
    const LessonStatus& shown = *viewer.state().lesson;
    HandoutStep& page =
        steps.emplace_back(encode_png({picture.size, picture.pixels()}, ""), shown.words.caption, shown.words.task);
    const bool is_new_exercise =
        !step.exercise.empty() && (steps.size() == 1 || (&step - 1)->exercise != step.exercise);
    if (is_new_exercise) page.exercise = lab::starter_text(lab::load_exercise(step.exercise));
    if (!shown.question) continue;
    page.ask = shown.question->ask;
    page.choices = shown.question->choices;
    page.predicts = shown.question->predicts;
    page.answer = shown.question->verdict.value_or(QuestionStatus::Marked()).words;
  }
  return handout_page(lesson.title, lesson.description, steps);
}

}  // namespace cellglass
