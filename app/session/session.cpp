// What each command does to a session.
#include "app/session/session.hpp"

#include <algorithm>
#include <format>

#include "app/lab/swap.hpp"
#include "app/session/workload.hpp"
#include "app/text/wording.hpp"
#include "engine/analysis/rounding.hpp"
#include "engine/compat/labels.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

std::size_t count_in(const Recipe& recipe) {
  return recipe.points ? recipe.points->size() : recipe.settings.get<std::size_t>("particles");
}

/// On the host. Null if the simulation is stuck within a step, and can only begin again.
std::shared_ptr<const State> state_to_return_to(Simulation& simulation) {
  try {
    return std::make_shared<const State>(simulation.save());
  } catch (const BlowUp&) {
    return std::make_shared<const State>(simulation.save());  // it now stands before the step that failed
  } catch (const CapacityError&) {
    return nullptr;
  }
}

/// The engine's own kernel for a task, in words, and its time before a swap. The tuned ones each do more.
std::pair<std::string, double> engine_rival(LabTask task, const SessionSnapshot& session) {
  const bool is_tuned =
      (task <= LabTask::fill ? session.structure.build_kernels : session.structure.query_kernels) == Kernels::tuned;
  const auto rival = [&](const char* label, const char* extra) {
    return std::pair(std::format("{} {}{}", is_tuned ? "tuned" : "plain", label, extra),
                     session.timings.mean_of(label));
  };
  switch (task) {
    case LabTask::count: return rival("count", ", which also finds the keys");
    case LabTask::scan: return rival("scan", "");
    case LabTask::fill:
      return is_tuned ? rival("scatter", ", which also reorders") : rival("fill", ", which also finds the keys");
    case LabTask::histogram: return {"all of a frame's histograms", session.timings.mean_of("histograms")};
    default: return rival("interact", ", which also sums the forces");
  }
}

}  // namespace

double nearest_allowed(const Parameter& parameter, double value) {
  if (parameter.kind != Parameter::Kind::real) value = std::round(value);
  return value == parameter.value ? value : std::clamp(value, parameter.allowed.low, parameter.allowed.high);
}

Session::Session(Scene scene, Machine machine, SessionOptions options)
    : options_(std::move(options)), device_(machine.options), snapshot_{.machine = std::move(machine)} {
  device_.stream = options_.stream;
  run(open_command(std::move(scene)));
  publish();
}

void Session::apply(const SessionCommand& command) {
  std::visit(
      [&](const auto& one) {
        if constexpr (requires { one.name; }) check_step_time(one.name, one.value);
        add_to_log(command);
        pausing_at_blow_up([&] {
          run(one);
          if (swap_) swap_->follow(live_->simulation);
        });
      },
      command);
}

void Session::finish() {
  if (simulation().next_stage() != 0) return apply(command::Step{});
  pausing_at_blow_up([&] { going_back_if_full([&] { live_->simulation.finish(); }); });
}

void Session::queue_steps(std::uint64_t steps) {
  add_to_log(command::Advance{steps});
  take_steps(steps, false);
}

void Session::add_to_log(const SessionCommand& command) {
  const auto* advance = std::get_if<command::Advance>(&command);
  auto* last = std::get_if<command::Advance>(&log_.back());
  if (advance != nullptr && last != nullptr && advance->steps == last->steps) {
    last->frames += advance->frames;
  } else {
    log_.push_back(command);
  }
}

void Session::check_step_time(const std::string& name, double value) const {
  Settings changed = simulation().recipe().settings;
  if (!options_.guards_step_time || !changed.has(name)) return;
  changed.set(name, nearest_allowed(changed.at(name), value));
  const double neighbours =
      2.0 * static_cast<double>(live_->observer.snapshot().pairs()) / std::max(simulation().particles().size(), 1U);
  check_step_stays_short(simulation(), neighbours, changed, snapshot_.machine);
}

void Session::pausing_at_blow_up(const std::function<void()>& work) {
  unpublished_.set_up = true;
  try {
    work();
  } catch (const BlowUp& error) {
    playing_ = false;
    has_jumped_ = true;
    steps_in_frame_ = 0;
    blow_up_ = as_sentence(error.what());
  }
}

void Session::going_back_if_full(const std::function<void()>& work) {
  try {
    work();
  } catch (const CapacityError&) {
    run(command::ReturnToGoodState{});
    throw;
  }
}

void Session::run(const command::Open& open) {
  const auto identity = [&] { return std::pair(scene_.title, live_ ? simulation().particles().size() : 0); };
  const auto before = identity();
  if (swap_) std::exchange(swap_, nullptr)->report.stopped = "Another scene was opened.";
  restart(*open.scene);
  log_ = {open};
  framing_ = {};
  unpublished_.new_timings |= identity() != before;

  const Search& search = simulation().search();
  std::optional<std::string> warning;
  if (!scene_.warnings.empty()) warning = scene_.warnings.front();
  if (!warning && scene_.is_still()) warning = rounding_warning(search, *scene_.recipe.points);
  if (!warning) warning = resolution_warning(search.particles().box(), search.options().cutoff);
  warning_ = warning ? as_sentence(*warning) : "";
}

void Session::restart(const Scene& scene) {
  if (options_.check_can_draw) options_.check_can_draw(count_in(scene.recipe));
  if (!live_) return start(scene);

  Scene as_opened = scene_;
  Scene as_it_stands = present_scene();
  as_it_stands.later_changes.clear();
  if (!scene_.is_still()) as_it_stands.state = state_to_return_to(live_->simulation);
  const bool had_new_readings = unpublished_.new_readings;
  scene_ = as_it_stands;
  try {
    start(scene);
  } catch (const DeviceError&) {
    throw;
  } catch (const std::exception&) {
    try {
      start(as_it_stands);
    } catch (const std::exception& error) {
      throw DeviceError(std::format("the scene could not be brought back after a refused change: {}", error.what()));
    }
    scene_ = std::move(as_opened);
    if (as_it_stands.state) unpublished_.new_readings = had_new_readings;
    throw;
  }
}

void Session::start(const Scene& scene) {
  // The draw buffers that exist already are not free, and need no more room.
  const std::size_t count = std::max<std::size_t>(count_in(scene.recipe), 1);
  const std::size_t undrawn = count - std::min<std::size_t>(count, particles_drawn_);
  live_.reset();
  live_ = std::make_unique<LiveScene>(scene, device_,
                                      (sizeof(Sphere) * undrawn + count - 1) / count + most_channels * sizeof(float));
  scene_ = scene;
  if (swap_) swap_->move_to(live_->simulation);
  forget_step_time();
  steps_in_frame_ = 0;
  blow_up_.clear();
  has_jumped_ = unpublished_.set_up = unpublished_.new_readings = true;
  unpublished_.inspection = Inspection();
}

void Session::forget_step_time() {
  unpublished_.new_step = true;
  knows_step_time_ = false;
  steps_in_last_frame_ = 0;
  last_stage_.reset();
}

void Session::run(const command::Reset& /*reset*/) { restart(scene_.state ? scene_ : present_scene()); }

void Session::run(const command::Set& set) {
  if (&scene_.settings_with(set.name) == &scene_.display) return scene_.display.set(set.name, set.value);
  Scene changed = present_scene();
  changed.recipe.settings.set(set.name, set.value);
  if (!simulation().can_set(set.name, set.value)) return restart(changed);
  live_->simulation.set(set.name, set.value);
  forget_step_time();
}

void Session::run(const command::SetNearest& set) {
  const Parameter parameter = present_scene().settings_with(set.name).at(set.name);
  if (const double value = nearest_allowed(parameter, set.value); value != parameter.value)
    run(command::Set{set.name, value});
}

void Session::run(const command::Play& play) { playing_ = play.playing; }

void Session::run(const command::Advance& advance) {
  for (std::uint64_t frame = 0; frame < advance.frames; ++frame)
    going_back_if_full([&] { take_steps(advance.steps, true); });
}

void Session::take_steps(std::uint64_t steps, bool wait) {
  constexpr int frames_between_moments = 12;
  Simulation& running = live_->simulation;
  blow_up_.clear();
  last_stage_.reset();
  running.queue(0);
  {
    const TimedScope timed(running.device(), times_kernels_);
    steps_in_frame_ += steps;
    // Measuring gaps doubles the markers, so only the last step of a frame now and then has them.
    if (steps > 0 && (frames_since_remembered_ % 6 == 0 || !playing_ || !knows_step_time_))
      running.device().timings().sample_run(steps - 1);
    running.queue(steps);
    if (wait) running.finish();
  }
  if (++frames_since_remembered_ < frames_between_moments) return;
  live_->rewind.remember();
  frames_since_remembered_ = 0;
}

void Session::run(const command::Step& /*step*/) {
  playing_ = false;
  last_stage_.reset();
  simulation().next_stage() == 0 ? run(command::Advance{}) : live_->simulation.finish();
}

void Session::run(const command::StepKernel& /*step*/) {
  playing_ = knows_step_time_ = false;
  if (simulation().next_stage() == 0) live_->simulation.finish();
  const std::size_t stage = simulation().next_stage();
  unpublished_.inspection = watch_next_stage(live_->simulation);
  last_stage_ = stage;
}

void Session::run(const command::RunThroughKernel& through) {
  const std::string label(present_label(through.label));
  std::vector<std::string> labels{"next"};
  for (const Stage& stage : live_->simulation.plain_stages()) labels.emplace_back(stage.label.name);
  const Stages& stages = live_->simulation.plain_stages();
  for (const Stage& stage : stages) {
    if (stage.id == label) labels[&stage - stages.data() + 1] = label;
  }
  if (std::ranges::count(labels, label) == 0) throw InputError(unknown_name("kernel", label, labels));
  for (bool done = false; !done;) {
    done = label == labels[0] || label == labels[simulation().next_stage() + 1];
    run(command::StepKernel{});
  }
}

void Session::run(const command::Touch& touch) {
  last_stage_.reset();
  live_->simulation.touch(touch.hand);
}

void Session::run(const command::RewindTo& rewind) {
  if (rewind.moment >= live_->rewind.size()) return;
  live_->rewind.go_to(rewind.moment);
  playing_ = knows_step_time_ = false;
  has_jumped_ = true;
  last_stage_.reset();
  blow_up_.clear();
}

void Session::run(const command::ReturnToGoodState& /*back*/) {
  live_->rewind.size() == 0 ? run(command::Reset{}) : run(command::RewindTo{live_->rewind.last_before_trouble()});
}

void Session::run(const command::ShowFrame& frame) {
  Scene scene = present_scene();
  if (!scene.file || !scene.is_still()) throw InputError("only a particle file has frames to show");
  scene.file->frame = frame.index;
  scene.recipe.box = frame.box;
  scene.recipe.points = frame.points;
  scene.recipe.data = frame.data;
  const bool was_playing = std::exchange(playing_, false);  // a frame that is refused pauses
  if (frame.points->size() == simulation().particles().size()) {
    live_->simulation.replace_points(frame.box, frame.points, frame.data);
    scene_ = scene;
    last_stage_.reset();
  } else {
    restart(scene);
  }
  playing_ = was_playing;
  // Nothing of the earlier frames is left, so the log need not hold their points.
  log_ = {open_command(std::move(scene))};
}

void Session::run(const command::SwapKernel& swap) {
  const std::shared_ptr<Swap> next =
      swap.exercise.empty() ? nullptr : std::make_shared<Swap>(swap.exercise, swap.source);
  if (next) {
    next->check_fits(simulation());
    const bool is_same_task = swap_ && swap_->report.task == next->report.task;
    std::tie(next->report.engine_kernel, next->report.engine_time) =
        is_same_task ? std::pair(swap_->report.engine_kernel, swap_->report.engine_time)
                     : engine_rival(next->report.task, snapshot_);
  }
  if (swap_) swap_->take_out(live_->simulation);
  swap_.reset();
  if (next) next->put_in(live_->simulation);
  swap_ = next;
  forget_step_time();
}

SceneCopy Session::copy_particles(Index most) const {
  SceneCopy copy = copy_scene(simulation().search(), most);
  copy.step = steps_completed();
  return copy;
}

std::uint64_t Session::steps_completed() const {
  return read(live_->simulation.device(), simulation().subject().clock).step;
}

Scene Session::present_scene() const {
  Scene scene = scene_;
  scene.recipe = simulation().recipe();
  scene.state = nullptr;
  scene.pin_size();
  return scene;
}

ExportedFrame Session::exported_frame() const {
  const Clock now = clock();
  const Search& search = simulation().search();
  return {search, now, simulation().recipe(), measured_, bond_length_ > 0 ? bond_length_ : search.options().cutoff};
}

RacePoints Session::race_points() const {
  const std::uint64_t step = clock().step;
  const Particles& particles = simulation().particles();
  RacePoints copy{
      .rest = {.box = particles.box(), .search = simulation().search().options(), .device = snapshot_.machine.options}};
  if (scene_.is_still()) {
    copy.points = *simulation().recipe().points;
    return copy;
  }
  copy.rest.step = step;
  for (const Position& position : download(particles.device(), particles.positions().current, particles.size()))
    copy.points.push_back(decode(copy.rest.box, position));
  return copy;
}

std::unique_ptr<Session> replay(std::span<const SessionCommand> log, const Machine& machine) {
  const auto* open = log.empty() ? nullptr : std::get_if<command::Open>(&log.front());
  if (open == nullptr) throw InputError("a log starts by opening a scene");
  auto session = std::make_unique<Session>(*open->scene, machine, SessionOptions{.guards_step_time = false});
  session->time_kernels(false);
  for (const SessionCommand& command : log.subspan(1)) {
    try {
      session->apply(command);
    } catch (const InputError&) {
      continue;  // as it was refused the first time
    }
  }
  session->publish();
  return session;
}

std::optional<std::string> resolution_warning(const Box& box, double cutoff) {
  if (resolution(box) <= 1e-3 * cutoff) return std::nullopt;
  return std::format(
      "the particles span so much that positions are rounded to {:.2g}, which is {:.2g}% of the cutoff; "
      "pairs that close to the cutoff may be miscounted",
      resolution(box), 100 * resolution(box) / cutoff);
}

}  // namespace cellglass
