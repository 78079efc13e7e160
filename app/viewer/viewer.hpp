// A session with someone looking at it: the camera, lessons, files, races and undo. It needs no window and no OpenGL.
//
// A frame is: commands, the passing of time, steps, and then a look at the result. Whatever may be slow runs on a
// worker thread. If that is not done in time, update() returns, and the next call takes the frame up where it stood.
#pragma once

#include <deque>
#include <map>

#include "app/jobs/file_task.hpp"
#include "app/jobs/worker.hpp"
#include "app/lab/tracer.hpp"
#include "app/lessons/draft.hpp"
#include "app/lessons/player.hpp"
#include "app/session/data_request.hpp"
#include "app/session/session.hpp"
#include "app/viewer/commands.hpp"
#include "app/viewer/draw_target.hpp"
#include "app/viewer/file_player.hpp"
#include "app/viewer/undo.hpp"
#include "app/viewer/viewer_state.hpp"

namespace cellglass {

struct ViewerOptions {
  DrawTarget* target = nullptr;     ///< it must outlive the viewer; null if nothing is drawn
  std::vector<std::string> panels;  ///< those that a lesson may point at
  Preferences preferences;
  bool guards_step_time = true;
  Path progress_path;  ///< where a student's progress is kept; empty for nowhere
};

class Viewer {
 public:
  Viewer(Scene scene, Machine machine, ViewerOptions options = {});

  /// What leaves the simulation alone takes effect now, and the rest in order in the next frame. An Error, or a
  /// refusal by the system, becomes a notice. Any other exception is a bug, and is thrown, as a DeviceError is.
  void submit(Command command);
  /// Carries a command out now, however long it takes, and throws its errors.
  void apply(const Command& command);
  /// Moves a lesson and a turntable on in the same way.
  void pass_time(double seconds);

  /// Whether the frame was completed. `seconds` is the time that it stands for, if time is to pass.
  bool update(Pace pace, std::optional<double> seconds = {});
  /// Looks again without stepping, until ranges and the camera have caught up with a change.
  void refresh();
  /// Whether more frames would change nothing but the camera, until a command comes.
  bool is_at_rest() const;
  /// Lets time go by in place of frames, and says whether anything has changed that calls for one.
  bool rest(double seconds);

  const SessionSnapshot& snapshot() const { return session_.snapshot(); }
  const ViewerState& state() const { return state_; }
  /// The scene as it was last seen, with the present display, fit to be saved. It needs no device.
  Scene present_scene() const;
  /// Only while the viewer is not busy.
  const Session& session() const { return session_; }
  /// Null outside a lesson.
  const LessonPlayer* lesson() const { return lesson_ ? &*lesson_ : nullptr; }

  LiveState live_state() const;
  void notify(std::string text, bool is_error = false) { state_.notice = Notice{std::move(text), is_error}; }
  void time_kernels(bool on) { session_.time_kernels(on); }
  /// In place of any file that is still being read.
  void start(FileTask task);
  /// Waits until the frames of the file on show have been counted, and returns their number.
  std::size_t count_file_frames();
  /// Each waits until what is being written is on disk, or throws.
  void finish_file_task();
  void finish_trajectory();
  void keep_text();

  /// For whoever makes captures, which needs OpenGL.
  std::optional<command::Capture> take_capture() { return std::exchange(capture_, std::nullopt); }
  void report_capture(std::optional<std::string> progress) { state_.capture_progress = std::move(progress); }

  /// What the panels on show need. It is asked just before each look.
  std::function<DataRequest()> request;
  /// How long update() waits for the worker; with no limit, the calling thread does the work itself.
  std::optional<std::chrono::milliseconds> patience;
  /// Asked while it waits for a file. True gives the reading up.
  std::function<bool()> stops_waiting;

 private:
  /// The part of the frame that was begun last.
  enum class Phase : std::uint8_t { between_frames, commands, exporting, time, file, steps };

  /// What the worker has in hand.
  struct Work {
    std::future<void> done;
    std::function<void()> continuation;  ///< for this thread, if the work succeeds
    bool opens = false, writes = false;
  };

  // viewer.cpp: the order of things
  bool takes_effect_now(const Command& command) const;
  void attempt(const std::function<void()>& work);
  Work& on_worker(std::function<void()> work, std::function<void()> continuation = {});
  void collect_work();
  void complete_now();
  void run_next_command();
  void begin_next_phase(Pace pace);
  void follow_file(Pace pace);
  void take_steps(Pace pace);

  // looking.cpp
  void look(const DataRequest& wanted, bool wait, bool timed = false);
  void look_at_frame(bool wait, bool is_exact);
  void catch_up();
  DataRequest data_request() const;
  void fit_histograms(const DataRequest& wanted);
  void follow_selection(double rate);
  void show_status();

  // carry_out.cpp
  void carry_out(const Command& command);
  void send(SessionCommand command, std::function<void()> continuation = {});
  void open(std::function<command::Open()> make, std::function<void()> continuation = {});
  void adopt_scene();
  std::size_t frame_shown() const;
  void set_undoably(const command::Set& change);
  void set(const std::string& name, double value, std::function<void()> continuation = {});
  const Parameter& parameter(std::string_view name) const;
  void pin(const Pointer& at);
  void follow_with(const std::vector<SessionCommand>& commands);
  void move_time_on(double seconds);
  void start_race(std::function<void(std::shared_ptr<const RacePoints>)> start);
  void poll_races();

  // teaching.cpp
  void play_lesson_from(const std::string& name_or_path, std::size_t step);
  void go_to_lesson_step(std::size_t index);
  void follow_lesson(const std::function<LessonPlayer::Commands()>& move, bool starts_step = false);
  void answer_question(std::optional<double> given);
  bool takes_cell_as_answer(const Pointer& at);
  void mark_waiting_answer();
  void save_progress();
  DataRequest lesson_request() const;
  void show_lesson();
  void change_draft(const std::function<void(LessonText&)>& change, bool is_typing = false);
  void capture_step(const command::CaptureStep& capture);
  void show_draft();

  // lab_work.cpp
  void open_exercise(const std::string& exercise_or_file);
  bool has_built_in_exercise() const;
  void change_bench(const std::function<void(Workbench&)>& change);
  bool poll_bench(bool waits);
  void swap_in();
  void keep_trace(const DataRequest& wanted, bool waits);

  // files.cpp
  void open_path(const std::string& name_or_path);
  void open_file_as(const Path& path, const ReadOptions& options);
  void open_loaded(const command::OpenLoaded& loaded);
  void check_nothing_is_being_written() const;
  void leave_old_scene(const std::string& name_or_path);
  void ask_how_to_open(const Path& path);
  void save(const command::Save& save);
  void write_in_background(const Path& path, std::function<std::function<void(const Progress&)>()> prepare);
  void extend_trajectory();
  void poll_files();
  void take_file_task();

  /// Says what each command does.
  struct Handlers;

  DrawTarget* target_;
  std::vector<std::string> panels_;
  Session session_;
  ViewerState state_;
  ColourRanges ranges_;
  std::vector<Channel> channels_;  ///< the chosen histograms that are being counted
  UndoStack undo_;
  std::optional<LessonPlayer> lesson_;
  QuestionStatus asked_;
  std::optional<QuestionStatus::Marked> verdict_;
  Path progress_path_;
  std::optional<Draft> draft_;
  std::unique_ptr<Workbench> bench_;
  std::string swapped_text_;
  Tracer tracer_;
  std::uint64_t trace_epoch_ = 0, traced_step_ = 0;  ///< the first rises whenever the scene is changed
  std::optional<command::Capture> capture_;

  std::deque<Command> queued_;      ///< for the next frame
  std::deque<Command> due_;         ///< in this frame
  std::deque<Command> follow_ups_;  ///< of the command in hand; they are dropped if one fails
  Phase phase_ = Phase::between_frames;
  std::optional<double> seconds_unspent_;
  bool has_waited_ = false;  ///< for the device, in this frame

  FilePlayer file_player_;
  Previewer previewer_;
  std::optional<FileTask> file_task_;
  std::map<Path, ReadOptions> read_before_;  ///< the choices with which each file was last opened
  std::unique_ptr<ParticleWriter> trajectory_;
  std::uint64_t moment_exported_ = 0;  ///< the step, or the frame of a file, that the trajectory ends with
  std::unique_ptr<Job<RaceReport>> race_;
  std::unique_ptr<Job<std::vector<SweepEntry>>> sweep_;

  std::optional<Work> work_;
  Worker worker_;  ///< last, so that its work ends before anything that it uses is destroyed
};

}  // namespace cellglass
