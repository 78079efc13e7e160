// What a person or a lesson can ask of a session.
#include <format>

#include "app/session/session.hpp"
#include "engine/analysis/rounding.hpp"

namespace cellglass {
namespace {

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

}  // namespace

Session::Session(Scene scene, Machine machine, bool try_interop)
    : machine_(std::move(machine)), try_interop_(try_interop) {
  open(std::move(scene));
}

void Session::open(Scene scene) {
  const auto identity = [&] { return std::pair(scene_.title, run_ ? simulation().particles().size() : 0); };
  const auto before = identity();
  restart(std::move(scene));
  if (identity() != before) timings_ = {};
  playback_ = scene_.is_still() && scene_.file ? std::make_unique<Playback>(*scene_.file) : nullptr;
  sought_.reset();
  frame_seen_ = false;
  focus_ = {};
  notice.reset();
  if (!run_->buffers.fallback_reason().empty())
    notify("Drawing through the host: " + run_->buffers.fallback_reason() + ".");
  if (const auto warning = resolution_warning(simulation().particles().box(), simulation().search().options().cutoff)) {
    notify(as_sentence(*warning), true);
  }
  if (scene_.is_still()) {
    if (const auto warning = rounding_warning(simulation().search(), *scene_.recipe.points))
      notify(as_sentence(*warning), true);
  }
  if (!scene_.warnings.empty()) notify(as_sentence(scene_.warnings.front()), true);
}

void Session::restart(Scene scene) {
  const Recipe& recipe = scene.recipe;
  SharedBuffers::check_can_draw(recipe.points ? recipe.points->size() : recipe.settings.get<std::size_t>("particles"));
  if (!run_) return start(scene);

  Scene as_opened = scene_;
  Scene as_it_stands = present_scene();
  as_it_stands.later_changes.clear();
  if (!scene_.is_still()) as_it_stands.state = state_to_return_to(run_->simulation);
  ReadingHistory readings = std::move(run_->readings);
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
    if (as_it_stands.state) run_->readings = std::move(readings);
    throw;
  }
}

void Session::start(const Scene& scene) {
  run_.reset();
  run_ = std::make_unique<SceneRun>(scene, machine_.options, try_interop_);
  scene_ = scene;
  timings_.restart();
  last_steps_ = steps_asked_ = 0;
  last_stage_.reset();
  blow_up_.clear();
  wishes.strip_start = no_index;
  settle();
  earlier_inspection_ = inspection_;
}

void Session::reset() {
  restart(scene_.state ? scene_ : present_scene());
  if (file_frames() > 1) sought_ = 0;
}

void Session::set(std::string_view name, double value) {
  if (&scene_.settings_with(name) == &scene_.display) return scene_.display.set(name, value);
  Simulation& simulation = run_->simulation;
  Scene changed = present_scene();
  changed.recipe.settings.set(name, value);
  const double neighbours = 2.0 * static_cast<double>(snapshot().pairs()) / std::max(simulation.particles().size(), 1U);
  if (guards_step_time) check_step_stays_short(simulation, neighbours, changed.recipe.settings, machine_);
  if (!simulation.can_set(name, value)) return restart(std::move(changed));

  simulation.set(name, value);
  timings_.restart();
  last_stage_.reset();
  last_steps_ = 0;
}

void Session::step() {
  playing = false;
  if (simulation().next_stage() == 0) {
    steps_asked_ = 1;
    if (file_frames() > 1) seek((file_frame() + 1) % file_frames());
  } else {
    run_->simulation.finish();
  }
  last_stage_.reset();
}

void Session::step_kernel() {
  playing = false;
  Simulation& simulation = run_->simulation;
  if (simulation.next_stage() == 0) simulation.finish();
  earlier_inspection_ = inspect_arrays(simulation.search());
  const std::size_t stage = simulation.next_stage();
  simulation.advance_stage();
  last_stage_ = stage;
}

void Session::touch(const Hand& hand) { run_->simulation.touch(hand); }

void Session::rewind_to(std::size_t moment) {
  run_->rewind.go_to(moment);
  playing = false;
  last_stage_.reset();
  blow_up_.clear();
  settle();
}

void Session::return_to_last_good_state() {
  if (run_->rewind.size() == 0) return reset();
  rewind_to(run_->rewind.last_before_trouble());
}

void Session::attempt(const std::function<void()>& command) {
  try {
    command();
  } catch (const BlowUp& error) {
    playing = false;
    blow_up_ = as_sentence(error.what());
    settle();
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

Scene Session::present_scene() const {
  Scene scene = scene_;
  if (run_) scene.recipe = simulation().recipe();  // there is none if a restart failed for good
  scene.state = nullptr;
  scene.pin_size();
  return scene;
}

const Parameter& Session::parameter(std::string_view name) const {
  return scene_.display.has(name) ? scene_.display.at(name) : simulation().recipe().settings.at(name);
}

std::string as_sentence(std::string message) {
  const bool starts_with_a_name = message.find_first_of("./_") < message.find(' ');
  if (!message.empty() && !starts_with_a_name)
    message[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(message[0])));
  return message + '.';
}

std::optional<std::string> resolution_warning(const Box& box, double cutoff) {
  if (resolution(box) <= 1e-3 * cutoff) return std::nullopt;
  return std::format(
      "the particles span so much that positions are rounded to {:.2g}, which is {:.2g}% of the cutoff; "
      "pairs that close to the cutoff may be miscounted",
      resolution(box), 100 * resolution(box) / cutoff);
}

}  // namespace cellglass
