// The order in which things happen in a frame, and on which thread.
#include "app/viewer/viewer.hpp"

#include <algorithm>

#include "app/text/wording.hpp"

namespace cellglass {
namespace {

template <class... Kinds>
bool is_any_of(const Command& command) {
  return (std::holds_alternative<Kinds>(command) || ...);
}

bool may_open_a_scene(const Command& any) {
  using namespace command;
  return is_any_of<Open, OpenPath, OpenLoaded, StartModel, StartLesson, ResumeLesson, GoToLessonStep, TurnLessonPage,
                   Answer, ShowAnswer>(any);
}

SessionOptions session_options(const ViewerOptions& options) {
  SessionOptions session{.guards_step_time = options.guards_step_time};
  if (options.target == nullptr) return session;
  session.stream = options.target->stream();
  session.check_can_draw = [target = options.target](std::size_t particles) { target->check_can_draw(particles); };
  return session;
}

}  // namespace

Viewer::Viewer(Scene scene, Machine machine, ViewerOptions options)
    : target_(options.target),
      panels_(std::move(options.panels)),
      session_(std::move(scene), std::move(machine), session_options(options)),
      state_{.preferences = options.preferences, .built_in_lessons = built_in_lessons()},
      progress_path_(std::move(options.progress_path)),
      file_player_(Scene()) {
  adopt_scene();
  try {
    if (!progress_path_.empty()) state_.progress = read_course_record(progress_path_);
  } catch (const InputError& error) {
    progress_path_.clear();
    notify(as_sentence(std::string(error.what()) + "; progress is not being kept, and that file is left alone"), true);
  }
}

bool Viewer::takes_effect_now(const Command& command) const {
  using namespace command;
  if (is_any_of<SetPreference, DismissNotice, CancelFileTask, CancelRace, PreviewFileAs, CloseFileQuestion,
                AdvanceLessonByItself, Capture, EditKernel, UndoKernelEdit, SaveKernel, OpenDraft, EditDraft,
                UndoDraftEdit, TraceAgain>(command))
    return true;
  const auto* change = std::get_if<Set>(&command);
  const bool is_of_display =
      is_any_of<Orbit, Pan, Zoom, Turntable, BrowseArrays, SetHistogramRange, MoveHistogramEdge, command::Hover, Pin>(
          command) ||
      (change != nullptr && (state_.display.has(change->name) || state_.study.has(change->name)));
  // A scene brings a display of its own, which would undo a change that jumped the queue.
  const auto opens = [](const std::deque<Command>& commands) {
    return std::ranges::any_of(commands, may_open_a_scene);
  };
  return is_of_display && !(work_ && work_->opens) && !opens(follow_ups_) && !opens(due_) && !opens(queued_);
}

void Viewer::submit(Command command) {
  using namespace command;
  if (takes_effect_now(command)) {
    attempt([&] { carry_out(command); });
    return show_status();
  }
  // A slider or a held key must not build up a backlog behind a slow step.
  if (!queued_.empty() && queued_.back().index() == command.index()) {
    const auto* change = std::get_if<Set>(&command);
    if (auto* last = std::get_if<Set>(&queued_.back());
        last != nullptr && change != nullptr && last->name == change->name) {
      last->value = change->value;
      return;
    }
    if (work_ && is_any_of<Touch, Step, StepKernel, RewindTo>(command)) queued_.pop_back();
  }
  queued_.push_back(std::move(command));
}

void Viewer::apply(const Command& command) {
  complete_now();
  follow_ups_.push_back(command);
  complete_now();
}

void Viewer::pass_time(double seconds) {
  complete_now();
  move_time_on(seconds);
  complete_now();
}

void Viewer::complete_now() {
  while (work_ || !follow_ups_.empty()) {
    work_ ? collect_work() : run_next_command();
    if (!work_ && session_.has_jumped()) catch_up();
  }
  show_status();
}

bool Viewer::update(Pace pace, std::optional<double> seconds) {
  constexpr double most_seconds_saved_up = 0.25;
  const double saved_up = pace == Pace::live ? std::min(seconds_unspent_.value_or(0), most_seconds_saved_up) : 0;
  if (seconds) seconds_unspent_ = saved_up + *seconds;
  attempt([&] { poll_races(); });
  attempt([&] { poll_files(); });
  poll_bench(pace == Pace::exact);

  // Work from an earlier call is known to be slow, so that is not waited for.
  const auto now = std::chrono::steady_clock::now();
  auto deadline = work_ ? now : now + patience.value_or(std::chrono::milliseconds(0));
  bool completed = false;
  while (!completed && !race_ && !sweep_) {
    if (work_) {
      if (patience && work_->done.wait_until(deadline) != std::future_status::ready) break;
      deadline = now + patience.value_or(std::chrono::milliseconds(0));
      attempt([&] { collect_work(); });
      if (session_.has_jumped()) attempt([&] { catch_up(); });
    } else if (!follow_ups_.empty() || !due_.empty()) {
      attempt([&] { run_next_command(); });
    } else {
      attempt([&] { begin_next_phase(pace); });
      completed = phase_ == Phase::between_frames;
    }
  }
  show_status();
  return completed;
}

bool Viewer::is_at_rest() const {
  const bool has_work =
      work_ || phase_ != Phase::between_frames || !queued_.empty() || !follow_ups_.empty() || capture_;
  const bool has_job = race_ || sweep_ || file_task_ || previewer_.share_read() || state_.playback.share_counted < 1 ||
                       state_.playback.frame != frame_shown();
  const bool is_marking = (bench_ && !bench_->is_at_rest()) || tracer_.is_busy() || (lesson_ && lesson_->has_attempt());
  const bool moves = snapshot().playing || state_.turntable || (lesson_ && lesson_->is_moving());
  // Quantile edges close in on their places over their first twenty frames.
  const bool is_fitting = !channels_.empty() && std::ranges::any_of(state_.channels, [](const ChannelState& channel) {
    return channel.spacing == Spacing::quantile && channel.frames < 20;
  });
  return !has_work && !has_job && !is_marking && !moves && !is_fitting;
}

bool Viewer::rest(double seconds) {
  constexpr double frames_per_second = 60;
  if (poll_bench(false)) return true;
  std::optional<Notice>& notice = state_.notice;
  if (!notice || notice->is_error) return false;
  notice->frames_shown += static_cast<int>(std::lround(seconds * frames_per_second));
  return notice->frames_shown > Notice::frames_to_show;
}

void Viewer::begin_next_phase(Pace pace) {
  switch (phase_) {
    case Phase::between_frames:
      phase_ = Phase::commands;
      due_ = std::exchange(queued_, {});
      break;
    case Phase::commands:
      phase_ = Phase::exporting;
      extend_trajectory();
      break;
    case Phase::exporting:
      phase_ = Phase::time;
      if (const auto seconds = std::exchange(seconds_unspent_, std::nullopt)) move_time_on(*seconds);
      break;
    case Phase::time:
      phase_ = Phase::file;
      follow_file(pace);
      break;
    case Phase::file:
      phase_ = Phase::steps;
      take_steps(pace);
      break;
    case Phase::steps:
      phase_ = Phase::between_frames;
      look_at_frame(std::exchange(has_waited_, false) || pace == Pace::exact, pace == Pace::exact);
      break;
  }
}

void Viewer::follow_file(Pace pace) {
  try {
    if (auto frame = file_player_.next(frame_shown(), session_.playing(), pace == Pace::exact, stops_waiting))
      send(*frame);
  } catch (const InputError&) {
    send(command::Play{false});
    throw;
  }
}

void Viewer::take_steps(Pace pace) {
  const std::uint64_t steps = session_.steps_for_frame(state_.display.get<std::uint64_t>("steps_per_frame"), pace);
  if (snapshot().seen.fault && snapshot().next_stage == 0) {
    on_worker([this, steps] {
      session_.finish();
      if (steps > 0 && session_.playing()) session_.apply(command::Advance{steps});
    });
  } else if (steps > 0 && pace == Pace::live && session_.are_quick(steps)) {
    session_.queue_steps(steps);
  } else if (steps > 0) {
    send(command::Advance{steps});
  }
}

void Viewer::run_next_command() {
  std::deque<Command>& commands = follow_ups_.empty() ? due_ : follow_ups_;
  const Command command = std::move(commands.front());
  commands.pop_front();
  try {
    carry_out(command);
  } catch (...) {
    follow_ups_.clear();
    throw;
  }
}

Viewer::Work& Viewer::on_worker(std::function<void()> work, std::function<void()> continuation) {
  if (target_ != nullptr) target_->lend_stream(true);
  has_waited_ = true;
  return work_.emplace(
      Work{patience ? worker_.start(std::move(work)) : std::async(std::launch::deferred, std::move(work)),
           std::move(continuation)});
}

void Viewer::collect_work() {
  if (!work_) return;
  Work work = std::move(*work_);
  work_.reset();
  work.done.wait();
  if (target_ != nullptr) target_->lend_stream(false);
  try {
    work.done.get();
  } catch (...) {
    follow_ups_.clear();
    throw;
  }
  session_.publish();
  if (work.continuation) work.continuation();
}

void Viewer::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const DeviceError&) {
    throw;
  } catch (const Error& error) {
    notify(as_sentence(error.what()), true);
  } catch (const std::system_error& error) {
    notify(as_sentence(error.what()), true);
  } catch (const std::bad_alloc&) {
    notify("There is not enough memory for that.", true);
  }
}

Scene Viewer::present_scene() const {
  Scene scene = snapshot().scene;
  scene.display = state_.display;
  scene.state = nullptr;
  scene.pin_size();
  return scene;
}

}  // namespace cellglass
