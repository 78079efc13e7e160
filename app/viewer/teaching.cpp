// How the viewer plays a lesson, marks its questions, keeps a student's progress, and writes a lesson.
#include <format>

#include "app/lessons/questions.hpp"
#include "app/viewer/viewer.hpp"

namespace cellglass {

LiveState Viewer::live_state() const { return {snapshot(), state_.study, state_.trace.get(), state_.picture}; }

void Viewer::go_to_lesson_step(std::size_t index) {
  if (!lesson_ || index >= lesson_->lesson().steps.size()) return;
  follow_lesson([&] { return lesson_->go_to(index); }, true);
}

void Viewer::follow_lesson(const std::function<LessonPlayer::Commands()>& move, bool starts_step) {
  const std::size_t index = lesson_->index();
  const int times_shown = lesson_->times_shown();
  follow_with(move());
  starts_step |= lesson_->index() != index;
  if (starts_step) verdict_.reset();
  if (lesson_->times_shown() != times_shown) {
    const LessonStep& step = lesson_->shown();
    state_.study = step.study;
    state_.strip_start = no_index;
    ++trace_epoch_;
    follow_ups_.emplace_back(command::PinCell{step.cell});
    if (!step.exercise.empty()) follow_ups_.emplace_back(command::OpenExercise{step.exercise});
  } else if (!starts_step) {
    return;
  }
  ++state_.lesson_steps_entered;
  show_lesson();
  if (!starts_step || lesson_->lesson().name.empty()) return;
  CourseRecord::Entry& entry = state_.progress.lessons[lesson_->lesson().name];
  entry.step = lesson_->index();
  entry.reached_end |= entry.step + 1 == lesson_->lesson().steps.size();
  save_progress();
}

void Viewer::answer_question(std::optional<double> given) {
  if (!lesson_ || (verdict_ && verdict_->is_settled)) return;
  follow_lesson([&] { return lesson_->answer({given}); });
}

bool Viewer::takes_cell_as_answer(const Pointer& at) {
  const Question* question = lesson_ && lesson_->step().question ? &*lesson_->step().question : nullptr;
  if (question == nullptr || question->kind != Question::Kind::cell || (verdict_ && verdict_->is_settled)) return false;
  const Lit& lit = snapshot().seen.summary.lit;
  const auto* cell = std::get_if<pointer::AtCell>(&at);
  if (cell != nullptr || (at == state_.hovered && lit.has_cell))
    submit(command::Answer{std::to_string(snapshot().grid.index_of(cell != nullptr ? cell->cell : lit.cell))});
  return true;
}

void Viewer::mark_waiting_answer() {
  if (!lesson_ || !lesson_->has_attempt() || !follow_ups_.empty() || tracer_.is_busy()) return;
  const std::optional<double> given = lesson_->take_attempt()->given;
  const Question& question = *lesson_->step().question;
  const std::optional<Verdict> verdict = mark_answer(question, given, live_state());
  if (!verdict) {
    verdict_ = {.words =
                    "The answer cannot be worked out from what is now on show. Go Back, and come to this step again."};
    return;
  }
  verdict_ = {verdict->words, verdict->is_right, verdict->is_right || !given};
  if (!verdict->is_right || lesson_->lesson().name.empty()) return;
  state_.progress.lessons[lesson_->lesson().name].right.insert(question.ask);
  save_progress();
}

void Viewer::save_progress() {
  // One complaint is enough, and the lesson must go on.
  try {
    if (!progress_path_.empty()) write_course_record(progress_path_, state_.progress);
  } catch (const Error& error) {
    progress_path_.clear();
    notify(std::format("Your progress is not being kept: {}.", error.what()), true);
  }
}

DataRequest Viewer::lesson_request() const {
  const LessonStep& step = lesson_->step();
  std::string names;
  fill_in(step.caption + ' ' + step.task, [&](std::string_view name) { return (names += ' ') += name; });
  DataRequest wanted = request_for_names_in(names);
  if (step.question) wanted |= request_for(*step.question);
  if (wanted.trace) wanted.picture = picture_named(lesson_->shown().panel);
  return wanted;
}

void Viewer::show_lesson() {
  state_.lesson.reset();
  if (!lesson_) return;
  const LessonStep& step = lesson_->step();
  const auto filled = [&](const std::string& text, bool widest = false) {
    return fill_in(text, [&](std::string_view name) {
      return widest && name != "device" ? "8888.8 µs" : quote(name, live_state());
    });
  };
  const auto words = [&](bool widest) {
    if (lesson_->is_predicting()) return LessonStatus::Words();
    return LessonStatus::Words{filled(step.caption, widest), filled(step.task, widest)};
  };
  state_.lesson = {.title = lesson_->lesson().title,
                   .index = lesson_->index(),
                   .steps = lesson_->lesson().steps.size(),
                   .layout = lesson_->shown(),
                   .automatic = lesson_->automatic,
                   .words = words(false),
                   .widest = words(true)};
  if (!step.question) return;
  // A prediction keeps the figures that it was asked with.
  if (lesson_->is_predicting() || !step.question->predicts) {
    asked_ = {step.question->kind, step.question->predicts, filled(step.question->ask)};
    for (const Question::Option& option : step.question->options) {
      if (asked_.kind == Question::Kind::choice) asked_.choices.push_back(filled(option.text));
    }
  }
  state_.lesson->question = asked_;
  state_.lesson->question->verdict = verdict_;
}

void Viewer::change_draft(const std::function<void(LessonText&)>& change, bool is_typing) {
  if (!draft_) throw InputError("no lesson is open in the editor");
  LessonText text = draft_->text();
  change(text);
  if (const std::optional<Path> kept = draft_->replace(std::move(text), is_typing))
    notify("The editor rewrites the whole file, so the old one is kept as " + kept->string());
  show_draft();
}

void Viewer::show_draft() { state_.draft = {draft_->path(), draft_->text(), draft_->problem(), draft_->can_undo()}; }

void Viewer::capture_step(const command::CaptureStep& capture) {
  const SessionSnapshot& now = snapshot();
  const bool ended_a_step = now.last_stage && now.next_stage == 0;
  const std::uint64_t steps = now.scene.is_still() ? 0 : session_.steps_completed() - (ended_a_step ? 1 : 0);
  const auto* cell = std::get_if<pointer::AtCell>(&state_.pinned);
  const bool has_cell = cell != nullptr && now.grid.cell_count() >> 31 == 0;
  change_draft([&](LessonText& lesson) {
    const std::size_t place = std::min(capture.place, lesson.steps.size());
    if (!capture.replaces || place == lesson.steps.size()) {
      StepText& added = *lesson.steps.emplace(lesson.steps.begin() + static_cast<std::ptrdiff_t>(place));
      for (const char letter : capture.caption) added.caption.append(letter == '{' || letter == '}' ? 2 : 1, letter);
    }
    StepText& step = lesson.steps[place];
    static_cast<StepLayout&>(step) = capture.layout;
    step.play = now.playing;
    step.kernel = now.last_stage ? now.plain_stages.at(*now.last_stage).id : "";
    if (capture.layout.workspace == "lab" && bench_ && has_built_in_exercise())
      step.exercise = bench_->status().exercise->name;
    step.set_up = set_up_of(present_scene(), steps, state_.study,
                            has_cell ? std::optional(now.grid.index_of(cell->cell)) : std::nullopt);
  });
}

void Viewer::play_lesson_from(const std::string& name_or_path, std::size_t step) {
  // A lesson reads the files of all its scenes.
  const auto loaded = std::make_shared<Lesson>();
  on_worker([this, loaded, name_or_path] { *loaded = load_lesson(name_or_path, panels_); },
            [this, loaded, name_or_path, step] {
              follow_ups_.emplace_front(command::StartLesson{loaded, std::min(step, loaded->steps.size() - 1)});
              state_.preferences.settings.set("offer_lesson", 0.0);
              leave_old_scene(name_or_path);
            })
      .opens = true;
}

}  // namespace cellglass
