// The scene that is open: it takes commands, advances a frame at a time, and offers plain data to draw.
#pragma once

#include "app/render/scene_renderer.hpp"
#include "app/session/playback.hpp"
#include "app/session/run.hpp"
#include "app/session/workload.hpp"
#include "engine/observe/inspection.hpp"

namespace cellglass {

struct Notice {
  std::string text;
  bool is_error = false;
  int frames_shown = 0;
};

enum class Pace : std::uint8_t {
  live,  ///< never waits; takes fewer steps if they are slow; the panels are a frame behind
  exact  ///< always the set number of steps, and waits so that the panels match the picture
};

/// What the panels on show need, beyond the usual. They ask again in every frame.
struct Wishes {
  std::vector<Channel> channels;
  bool fields = false, warps = false, pair_distribution = false, inspection = false;
  Index strip_start = no_index;
};

/// It needs a current GL context. Commands throw InputError and leave the running scene as it was, except that one
/// which needed a new simulation forgets the moments to rewind to.
class Session {
 public:
  Session(Scene scene, Machine machine, bool try_interop = true);

  void open(Scene scene);
  /// Begins again with the present parameters.
  void reset();
  void set(std::string_view name, double value);
  void step();
  void step_kernel();
  void touch(const Hand& hand);
  /// Pauses at a frame of the trajectory, as soon as that has been read.
  void seek(std::size_t frame);
  void rewind_to(std::size_t moment);
  /// After a blow-up: a moment from before the trouble started.
  void return_to_last_good_state();

  /// Runs a command at the start of the next frame, when no panel is looking, and turns its Error, or a
  /// refusal by the system, into a notice. Any other exception is a bug, and update() throws it.
  void post(std::function<void()> command) { commands_.push_back(std::move(command)); }
  void notify(std::string text, bool is_error = false) { notice = Notice{std::move(text), is_error}; }

  /// One frame: commands, steps, histograms, draw buffers, timings.
  void update(Pace pace);
  /// Looks again without stepping, until ranges and the camera have caught up with a change.
  void settle();

  /// The scene as it stands, with its size pinned, fit to be saved.
  Scene present_scene() const;
  const Scene& scene() const { return scene_; }
  Settings& display() { return scene_.display; }
  const Parameter& parameter(std::string_view name) const;
  /// The frames of the file on show; zero if there is none, or they are still being counted.
  std::size_t file_frames(bool wait = false);
  double share_of_file_counted() const { return playback_ ? playback_->share_counted() : 1; }
  /// The one on show, or on its way there after a seek.
  std::size_t file_frame() const { return sought_.value_or(scene_.file ? scene_.file->frame : 0); }
  const Machine& machine() const { return machine_; }
  SceneRun& run() { return *run_; }
  const Simulation& simulation() const { return run_->simulation; }
  const Snapshot& snapshot() const { return run_->observer.snapshot(); }
  const KernelHistory& timings() const { return timings_; }
  /// The arrays now and before the last kernel, while a panel wishes for them.
  const Inspection& inspection() const { return inspection_; }
  const Inspection& earlier_inspection() const { return earlier_inspection_; }
  /// The stage that ran last, if the simulation is being stepped kernel by kernel.
  std::optional<std::size_t> last_stage() const { return last_stage_; }
  /// Whether the newest positions are the next ones.
  bool is_before_reorder() const;
  const std::string& blow_up() const { return blow_up_; }
  std::uint64_t steps_in_last_frame() const { return last_steps_; }
  std::optional<ParticleId> selected() const;

  Picture picture() const;
  /// What the camera frames at a zoom of 1.
  const Box& home() const;
  Camera camera(double aspect) const { return {scene_.display, home(), focus_, aspect}; }

  bool playing = true;
  /// Whether to refuse a change that would make steps so slow that a window freezes.
  bool guards_step_time = true;
  /// Without timing, the steps are replayed as a graph.
  bool times_kernels = true;
  /// Asked while it waits for a file. True gives the reading up.
  std::function<bool()> stops_waiting;
  std::optional<Notice> notice;
  Wishes wishes;

 private:
  void attempt(const std::function<void()>& command);
  /// Frees the running simulation before it makes the next, and makes it again if the next is refused.
  void restart(Scene scene);
  void start(const Scene& scene);
  void follow_trajectory(Pace pace);
  void show(std::size_t index, Frame frame);
  std::uint64_t steps_to_take(Pace pace) const;
  void observe(bool wait);
  void take_timings(std::uint64_t steps, Pace pace);
  void follow_selection(double rate);

  Scene scene_;
  Machine machine_;
  bool try_interop_;
  std::unique_ptr<SceneRun> run_;
  std::vector<std::function<void()>> commands_;

  std::unique_ptr<Playback> playback_;
  std::optional<std::size_t> sought_;
  bool frame_seen_ = false;  ///< whether the file's first frame has had its turn
  std::chrono::steady_clock::time_point frame_shown_at_;

  KernelHistory timings_;
  std::uint64_t last_steps_ = 0, steps_asked_ = 0;
  std::uint64_t events_seen_ = 0;
  int frames_since_remembered_ = 0;
  Inspection inspection_, earlier_inspection_;
  std::optional<std::size_t> last_stage_;
  std::string blow_up_;
  Focus focus_;
  Range occupancy_range_{0, 1}, neighbour_range_{0, 1}, speed_range_{0, 1};
};

/// A message as a sentence: with a capital and a full stop.
std::string as_sentence(std::string message);
/// A warning if the box is so large that positions are coarser than 0.1% of the cutoff.
std::optional<std::string> resolution_warning(const Box& box, double cutoff);

}  // namespace cellglass
