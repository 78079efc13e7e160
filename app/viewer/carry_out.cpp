// What each command does to a viewer. Only those that take effect at once may come while the worker is busy.
#include <algorithm>

#include "app/lessons/questions.hpp"
#include "app/viewer/channels.hpp"
#include "app/viewer/viewer.hpp"

namespace cellglass {

struct Viewer::Handlers {
  Viewer& viewer;
  ViewerState& state = viewer.state_;

  /// Those that are the session's alone.
  template <class Kind>
    requires std::constructible_from<SessionCommand, Kind>
  void operator()(const Kind& any) const {
    viewer.send(any);
  }

  void operator()(const command::Open& open) const {
    viewer.open([open] { return open; });
  }
  void operator()(const command::StartModel& start) const {
    viewer.open([still = viewer.present_scene(), start] { return open_command(set_in_motion(still, start.model)); });
    viewer.follow_ups_.emplace_front(command::Play{});
  }
  void operator()(const command::Reset& reset) const {
    viewer.send(reset, [&self = viewer] {
      self.state_.strip_start = no_index;
      ++self.trace_epoch_;
      self.file_player_.seek(0);
    });
  }
  /// Kernels may be run one at a time next, and nothing can be counted among those.
  void operator()(const command::Advance& advance) const {
    viewer.send(advance, [&self = viewer] { self.catch_up(); });
  }
  void operator()(const command::Step& step) const {
    const PlaybackStatus file = viewer.file_player_.status(viewer.frame_shown());
    if (file.frames > 1 && viewer.snapshot().next_stage == 0) viewer.file_player_.seek((file.frame + 1) % file.frames);
    viewer.send(step);
  }
  void operator()(const command::Seek& seek) const {
    viewer.send(command::Play{false});
    viewer.file_player_.seek(seek.frame);
  }

  void operator()(const command::Set& change) const { viewer.set_undoably(change); }
  void operator()(const command::SetNearest& change) const {
    const Parameter& parameter = viewer.parameter(change.name);
    if (const double value = nearest_allowed(parameter, change.value); value != parameter.value)
      viewer.set(change.name, value);
  }
  void operator()(const command::Undo& /*undo*/) const {
    move_change(viewer.undo_.done, viewer.undo_.undone, &UndoStack::Change::before);
  }
  void operator()(const command::Redo& /*redo*/) const {
    move_change(viewer.undo_.undone, viewer.undo_.done, &UndoStack::Change::after);
  }
  void move_change(std::vector<UndoStack::Change>& from, std::vector<UndoStack::Change>& to,
                   double UndoStack::Change::* value) const {
    if (from.empty()) return;
    const UndoStack::Change change = std::move(from.back());
    from.pop_back();
    viewer.set(change.name, change.*value, [&to, change] { to.push_back(change); });
  }

  void operator()(const command::Orbit& turn) const { orbit(state.display, turn.drag); }
  void operator()(const command::Pan& shift) const {
    pan(state.display, camera_of(state, viewer.snapshot(), shift.aspect), viewer.snapshot().home, shift.drag);
  }
  void operator()(const command::Zoom& closer) const { zoom(state.display, closer.factor); }
  void operator()(const command::Turntable& turntable) const { state.turntable = turntable.on; }
  void operator()(const command::Hover& hover) const {
    state.hovered = hover.at;
    state.hover_holds_arrays = hover.holds_arrays;
  }
  void operator()(const command::Pin& pin) const { viewer.pin(pin.at); }
  void operator()(const command::PinCell& pin) const {
    const Grid& grid = viewer.snapshot().grid;
    state.pinned = {};
    if (pin.cell && *pin.cell < grid.cell_count()) state.pinned = pointer::AtCell{grid.cell_at(*pin.cell)};
  }
  void operator()(const command::BrowseArrays& browse) const { state.strip_start = browse.start; }
  void operator()(const command::SetHistogramRange& range) const {
    set_range(state.channels.at(range.channel), range.low, range.high);
  }
  void operator()(const command::MoveHistogramEdge& move) const {
    move_edge(state.channels.at(move.channel), move.edge, move.level);
  }
  void operator()(const command::SetPreference& change) const {
    Settings& settings = state.preferences.settings;
    settings.set(change.name, nearest_allowed(settings.at(change.name), change.value));
  }
  void operator()(const command::DismissNotice& /*dismiss*/) const { state.notice.reset(); }
  void operator()(const command::Capture& capture) const { viewer.capture_ = capture; }

  void operator()(const command::OpenPath& open) const { viewer.open_path(open.name_or_path); }
  void operator()(const command::OpenFileAs& open) const { viewer.open_file_as(open.path, open.options); }
  void operator()(const command::OpenLoaded& open) const { viewer.open_loaded(open); }
  void operator()(const command::AskHowToOpen& ask) const { viewer.ask_how_to_open(ask.path); }
  void operator()(const command::PreviewFileAs& preview) const {
    if (!state.file_question) return;
    state.file_question->options = preview.options;
    viewer.previewer_.want(state.file_question->path, preview.options);
    viewer.previewer_.poll();
  }
  void operator()(const command::CloseFileQuestion& /*close*/) const {
    state.file_question.reset();
    state.notice.reset();
  }
  void operator()(const command::Save& save) const { viewer.save(save); }
  void operator()(const command::FinishTrajectory& /*finish*/) const { viewer.finish_trajectory(); }
  void operator()(const command::SaveCsv& csv) const {
    const Path path = unused_path(std::filesystem::current_path(), csv.stem, ".csv");
    write_file(path, csv.text, Overwrite::refuse);
    viewer.notify("Saved " + path.string());
  }
  void operator()(const command::CancelFileTask& /*cancel*/) const {
    if (viewer.file_task_) viewer.file_task_->job->cancel();
  }

  void operator()(const command::StartLesson& start) const {
    viewer.lesson_.emplace(start.lesson);
    viewer.go_to_lesson_step(start.step);
  }
  void operator()(const command::ResumeLesson& resume) const {
    viewer.play_lesson_from(resume.name_or_path, resume.step);
  }
  void operator()(const command::GoToLessonStep& go) const { viewer.go_to_lesson_step(go.index); }
  void operator()(const command::TurnLessonPage& turn) const {
    if (viewer.lesson_) viewer.go_to_lesson_step(viewer.lesson_->index() + turn.pages);
  }
  void operator()(const command::AdvanceLessonByItself& automatic) const {
    if (viewer.lesson_) viewer.lesson_->automatic = automatic.on;
  }
  void operator()(const command::LeaveLesson& /*leave*/) const {
    viewer.lesson_.reset();
    viewer.show_lesson();
  }
  void operator()(const command::Answer& answer) const { viewer.answer_question(typed_answer(answer.text)); }
  void operator()(const command::ShowAnswer& /*show*/) const { viewer.answer_question(std::nullopt); }

  void operator()(const command::OpenDraft& open) const {
    viewer.draft_ = Draft(open.path, viewer.panels_);
    viewer.show_draft();
  }
  void operator()(const command::EditDraft& edit) const {
    viewer.change_draft([&](LessonText& text) { text = edit.text; }, edit.is_typing);
  }
  void operator()(const command::UndoDraftEdit& /*undo*/) const {
    if (!viewer.draft_) return;
    viewer.draft_->undo();
    viewer.show_draft();
  }
  void operator()(const command::CaptureStep& capture) const { viewer.capture_step(capture); }

  void operator()(const command::OpenExercise& open) const { viewer.open_exercise(open.exercise_or_file); }
  void operator()(const command::EditKernel& edit) const {
    viewer.change_bench([&](Workbench& bench) { bench.edit(edit.text); });
  }
  void operator()(const command::UndoKernelEdit& undo) const {
    viewer.change_bench(undo.redoes ? &Workbench::redo : &Workbench::undo);
  }
  void operator()(const command::SaveKernel& /*save*/) const { viewer.change_bench(&Workbench::save); }
  void operator()(const command::SwapIn& /*swap*/) const { viewer.swap_in(); }
  void operator()(const command::TraceAgain& /*again*/) const { ++viewer.trace_epoch_; }

  void operator()(const command::StartRace& race) const {
    state.race.sweep.clear();
    viewer.start_race([&self = viewer, race](const std::shared_ptr<const RacePoints>& points) {
      self.race_ = std::make_unique<Job<RaceReport>>(
          [=](const Progress& progress) { return run_race(points->input(), race.queries_per_build, progress); });
    });
  }
  void operator()(const command::StartSweep& sweep) const {
    state.race = {.swept = sweep.over};
    viewer.start_race([&self = viewer, sweep](const std::shared_ptr<const RacePoints>& points) {
      self.sweep_ = std::make_unique<Job<std::vector<SweepEntry>>>(
          [=](const Progress& progress) { return run_sweep(points->input(), sweep.over, progress); });
    });
  }
  void operator()(const command::CancelRace& /*cancel*/) const {
    if (viewer.race_) viewer.race_->cancel();
    if (viewer.sweep_) viewer.sweep_->cancel();
  }
};

void Viewer::carry_out(const Command& command) { std::visit(Handlers{*this}, command); }

void Viewer::send(SessionCommand command, std::function<void()> continuation) {
  const bool is_quick = std::holds_alternative<command::Play>(command) ||
                        (std::holds_alternative<command::Touch>(command) && snapshot().next_stage == 0);
  if (!is_quick) {
    on_worker([this, command = std::move(command)] { session_.apply(command); }, std::move(continuation));
    return;
  }
  session_.apply(command);
  session_.publish();
  if (continuation) continuation();
}

void Viewer::open(std::function<command::Open()> make, std::function<void()> continuation) {
  on_worker([this, make = std::move(make)] { session_.apply(make()); },
            [this, continuation = std::move(continuation)] {
              adopt_scene();
              if (continuation) continuation();
            })
      .opens = true;
}

void Viewer::adopt_scene() {
  state_.display = snapshot().scene.display;
  state_.channels = {};
  state_.hovered = state_.pinned = {};
  state_.strip_start = no_index;
  channels_.clear();
  ++trace_epoch_;
  undo_ = {};
  file_player_ = FilePlayer(snapshot().scene);
  state_.notice.reset();
  if (target_ != nullptr && !target_->fallback_reason().empty())
    notify("Drawing through the host: " + target_->fallback_reason() + ".");
  if (!session_.warning().empty()) notify(session_.warning(), true);
  catch_up();
  state_.focus = {};  // so that the camera flies to any selection from the whole box
}

const Parameter& Viewer::parameter(std::string_view name) const {
  if (state_.study.has(name)) return state_.study.at(name);
  // The scene words the error for an unknown name, since it knows both kinds.
  if (!state_.display.has(name) && !snapshot().scene.recipe.settings.has(name)) present_scene().settings_with(name);
  return parameter_named(name, state_, snapshot());
}

void Viewer::set_undoably(const command::Set& change) {
  const Parameter& before = parameter(change.name);
  if (before.group == Parameter::Group::camera || state_.study.has(change.name)) return set(change.name, change.value);
  set(change.name, change.value,
      [this, change, value = before.value] { undo_.add({change.name, value, change.value}, change.continues); });
}

void Viewer::set(const std::string& name, double value, std::function<void()> continuation) {
  if (state_.study.has(name)) return state_.study.set(name, value);
  if (!state_.display.has(name)) {
    ++trace_epoch_;
    if (parameter(name).restarts) state_.strip_start = no_index;
    return send(command::Set{name, value}, std::move(continuation));
  }
  state_.display.set(name, value);
  if (name == "selected") state_.pinned = {};
  state_.appearance.restyle(state_.display);
  if (continuation) continuation();
}

void Viewer::pin(const Pointer& at) {
  if (takes_cell_as_answer(at)) return;
  std::optional<ParticleId> particle;
  if (const auto* by_id = std::get_if<pointer::ById>(&at)) particle = by_id->id;
  const Lit& lit = snapshot().seen.summary.lit;
  if (lit.index != no_index && at == Pointer(pointer::ByIndex{lit.index})) particle = lit.id;
  const bool lets_go = particle || at == state_.pinned;
  set("selected", particle ? *particle : -1.0);
  if (!lets_go) state_.pinned = at;
  if (!state_.hover_holds_arrays) state_.strip_start = no_index;
}

void Viewer::follow_with(const std::vector<SessionCommand>& commands) {
  for (const SessionCommand& command : commands)
    std::visit([&](const auto& one) { follow_ups_.emplace_back(one); }, command);
}

void Viewer::move_time_on(double seconds) {
  constexpr double degrees_per_second = 30;
  state_.seconds += seconds;
  if (state_.turntable) orbit(state_.display, {-degrees_per_second * seconds / 240, 0});
  if (!lesson_) return;
  follow_lesson(
      [&] { return lesson_->pass_time(seconds, [&](std::string_view name) { return parameter(name).value; }); });
}

void Viewer::start_race(std::function<void(std::shared_ptr<const RacePoints>)> start) {
  const auto points = std::make_shared<RacePoints>();
  on_worker(
      [this, points] {
        session_.finish();
        *points = session_.race_points();
      },
      [points, start = std::move(start)] { start(points); });
}

void Viewer::poll_races() {
  if (race_ && race_->done()) {
    if (auto report = std::exchange(race_, nullptr)->take()) state_.race.report = std::move(report);
  }
  if (sweep_ && sweep_->done()) {
    if (auto entries = std::exchange(sweep_, nullptr)->take()) state_.race.sweep = std::move(*entries);
  }
}

}  // namespace cellglass
