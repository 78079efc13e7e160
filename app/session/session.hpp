// The scene that is open: commands go in, and snapshots come out. It needs no window and no OpenGL.
//
// One thread uses a session at a time. Only publish(), observe() and end_frame() write the snapshot, so another thread
// may read it while a command runs.
#pragma once

#include "app/session/commands.hpp"
#include "app/session/framing.hpp"
#include "app/session/live_scene.hpp"
#include "app/session/snapshot.hpp"
#include "engine/benchmark/race.hpp"
#include "engine/io/export.hpp"

namespace cellglass {

class Swap;

enum class Pace : std::uint8_t {
  live,  ///< takes fewer steps if they are slow, and does not wait for quick ones; the panels are a frame behind
  exact  ///< always the set number of steps, and waits so that the panels match the picture
};

struct SessionOptions {
  /// Whether to refuse a change that would make one step take over five seconds or so.
  bool guards_step_time = true;
  Stream stream = nullptr;  ///< for every simulation to queue on, if not one of its own
  /// Throws CapacityError if so many particles could not be drawn. Commands call it, on their own thread.
  std::function<void(std::size_t particles)> check_can_draw;
};

/// A copy of the particles that another thread can race.
struct RacePoints {
  std::vector<Vec3d> points;
  RaceInput rest;

  RaceInput input() const { return {points, rest.box, rest.search, rest.device, rest.step}; }
};

class Session {
 public:
  Session(Scene scene, Machine machine, SessionOptions options = {});

  /// Throws InputError and leaves the running scene as it was, except that a command which needed a new simulation
  /// forgets the moments to rewind to. A blow-up is no error: it pauses, and the snapshot tells of it.
  void apply(const SessionCommand& command);
  /// Completes every step that has been begun, and deals with any overflow or blow-up.
  void finish();

  /// How many steps the next frame should take.
  std::uint64_t steps_for_frame(std::uint64_t wanted, Pace pace) const;
  /// Whether they are known to fit in a frame, with no overflow or unfinished step to deal with first.
  bool are_quick(std::uint64_t steps) const;
  /// An Advance that does not wait, for steps that are quick.
  void queue_steps(std::uint64_t steps);
  /// Without timing, the steps are replayed as a graph.
  void time_kernels(bool on) { times_kernels_ = on; }

  /// Brings the snapshot up to date with the commands, but for what the device has to count.
  void publish();
  /// Publishes, counts, and draws into `buffers` unless they are null. If it does not wait, the counts are of the
  /// last call.
  void observe(const Request& request, const DrawBuffers& buffers = {}, bool wait = true, bool timed = false);
  /// Copies the start of every array into the snapshot, unless those after the last kernel are there.
  void inspect();
  /// Adds the frame's times to the history, with those of drawing. Unless it waits, they are the last frame's.
  void end_frame(bool wait, std::span<const KernelTime> drawing = {});
  /// Whether the kernels that observe and draw this frame should be timed, as they are when it took steps.
  bool is_frame_timed() const { return times_kernels_ && steps_in_frame_ > 0; }
  /// Whether the particles have been replaced, rewound or stopped by a blow-up since the last observe().
  bool has_jumped() const { return has_jumped_; }

  const SessionSnapshot& snapshot() const { return snapshot_; }
  /// The commands since the last scene was opened, starting with that one. Some may have been refused.
  const std::vector<SessionCommand>& log() const { return log_; }

  /// The scene as it stands, with its size pinned, fit to be saved.
  Scene present_scene() const;
  const Scene& scene() const { return scene_; }
  const Simulation& simulation() const { return live_->simulation; }
  bool playing() const { return playing_; }
  /// What whoever opened the scene should be told; empty if nothing.
  const std::string& warning() const { return warning_; }

  // Copies on the host. Each waits for the steps that are queued, so finish() comes first if one might blow up.
  State state() const { return live_->simulation.save(); }
  std::uint64_t state_hash() const { return live_->simulation.state_hash(); }
  Clock clock() const { return live_->simulation.clock(); }
  Totals totals() const { return live_->simulation.totals(); }
  ExportedFrame exported_frame() const;
  RacePoints race_points() const;
  /// These two leave a step that has been begun as it is.
  SceneCopy copy_particles(Index most) const;
  std::uint64_t steps_completed() const;

 private:
  /// What publish() has still to take in.
  struct Unpublished {
    bool set_up = false;  ///< anything that only a command or a recovery changes
    bool new_step = false, new_readings = false, new_timings = false;
    std::optional<Inspection> inspection;
  };

  void run(const command::Open& open);
  void run(const command::Reset& reset);
  void run(const command::Set& set);
  void run(const command::SetNearest& set);
  void run(const command::Play& play);
  void run(const command::Advance& advance);
  void run(const command::Step& step);
  void run(const command::StepKernel& step);
  void run(const command::RunThroughKernel& through);
  void run(const command::Touch& touch);
  void run(const command::RewindTo& rewind);
  void run(const command::ReturnToGoodState& back);
  void run(const command::ShowFrame& frame);
  void run(const command::SwapKernel& swap);

  void add_to_log(const SessionCommand& command);
  void check_step_time(const std::string& name, double value) const;
  void pausing_at_blow_up(const std::function<void()>& work);
  /// Frees the running simulation before it makes the next, and makes it again if the next is refused.
  /// `scene` must not be the session's own.
  void restart(const Scene& scene);
  void start(const Scene& scene);
  void take_steps(std::uint64_t steps, bool wait);
  /// A buffer that cannot grow leaves the step unfinished, so this goes back to a state that fitted.
  void going_back_if_full(const std::function<void()>& work);
  void forget_step_time();
  void publish_set_up();

  SessionOptions options_;
  DeviceOptions device_;
  Scene scene_;
  std::unique_ptr<LiveScene> live_;
  std::shared_ptr<Swap> swap_;
  std::vector<SessionCommand> log_;

  bool playing_ = true;
  bool has_jumped_ = false;
  std::string warning_, blow_up_;
  std::optional<std::size_t> last_stage_;
  int frames_since_remembered_ = 0;
  Index particles_drawn_ = 0;  ///< the size of the draw buffers, which outlive a simulation

  bool times_kernels_ = true, knows_step_time_ = false;
  std::uint64_t steps_in_frame_ = 0, steps_in_last_frame_ = 0;
  std::uint64_t events_seen_ = 0;

  std::vector<std::string> measured_;  ///< the quantities on show, of which exports add any that are measures
  double bond_length_ = 0;

  Framing framing_;
  Unpublished unpublished_;
  SessionSnapshot snapshot_;
};

/// A new session that has been given the commands of a log. On a deterministic machine it ends in the same state,
/// provided that any steps which overflowed were waited for.
std::unique_ptr<Session> replay(std::span<const SessionCommand> log, const Machine& machine);

/// A warning if the box is so large that positions are coarser than 0.1% of the cutoff.
std::optional<std::string> resolution_warning(const Box& box, double cutoff);

}  // namespace cellglass
