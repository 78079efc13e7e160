#include "engine/simulation.hpp"

#include <algorithm>
#include <cstring>
#include <format>

#include "engine/core/text.hpp"
#include "engine/physics/start.hpp"
#include "engine/search/halo.hpp"

namespace cellglass {

Simulation::Simulation(Recipe recipe, DeviceOptions options, std::size_t spare_bytes)
    : recipe_(std::move(recipe)),
      type_(recipe_.type()),
      device_(options),
      layout_(lay_out(spare_bytes)),
      particles_(device_, layout_.box, layout_.points),
      clock_(device_, "flags", 1),
      model_(type_.make({particles_, recipe_.settings, layout_, clock_.data()})) {
  layout_.points = std::vector<Vec3d>();
  particles_.attach(std::exchange(layout_.data, nullptr));
  if (take_velocities_of_file(particles_) && recipe_.settings.has("temperature")) {
    const double given = temperature_in(*particles_.data(), layout_.box.dimensions);
    if (std::abs(recipe_.settings.get("temperature") - given) > 1e-6 * given) model_->follow("temperature");
  }
  configure();
}

Layout Simulation::lay_out(std::size_t spare_bytes) {
  constexpr std::size_t searching = 3 * sizeof(Index);
  const std::size_t count = recipe_.points ? recipe_.points->size() : recipe_.settings.get<std::size_t>("particles");
  const std::size_t each = searching + ModelProbe(recipe_).attribute_bytes() + type_.bytes_per_particle + spare_bytes;
  const std::size_t fitting = device_.backend().free_bytes() / 20 * 19 / each;
  // The layout is made on the host, as coordinates and then as positions.
  const std::size_t placeable = make_cpu_backend(1)->free_bytes() / (sizeof(Vec3d) + sizeof(Position));
  if (count > std::min(fitting, placeable)) {
    throw CapacityError(std::format("{} particles need {} and do not fit in memory ({}); about {} would",
                                    with_commas(count), as_bytes(static_cast<double>(count * each)),
                                    device_.backend().name(), with_commas(std::min(fitting, placeable) / 1000 * 1000)));
  }
  if (!recipe_.obstacles.empty() && !type_.has_obstacles) {
    throw InputError(std::format("the model '{}' has no obstacles", type_.name));
  }
  recipe_.box.check();
  Layout layout = type_.lay_out(recipe_);
  if (!layout.data) layout.data = recipe_.data_of_points();
  return layout;
}

/// Makes the search and the partition match the settings, the forces match the positions, and the stages match both.
void Simulation::configure() {
  SearchOptions options = search_options_from(recipe_.settings, model_->cutoff());
  options.structures = recipe_.structures;
  const bool was_in_order = !search_ || search_->options().reorder;
  particles_.copy_to_next();
  if (!search_ || search_->options() != options || searched_box_ != particles_.box()) {
    search_ = Search(particles_, options);
    searched_box_ = particles_.box();
    if (was_in_order && !options.reorder) particles_.shuffle(1);
  }

  const int ranks = recipe_.settings.get<int>("ranks");
  const auto split = recipe_.settings.get<Split>("split");
  if (ranks == 1) {
    partition_.reset();
  } else if (!partition_ || partition_->ranks() != ranks || partition_->split() != split) {
    partition_ = Partition(particles_, ranks, split);
  }
  prime();
  record_stages();
}

void Simulation::prime() {
  for (;;) {
    rebuild_and_interact(0);
    const Fault fault = device_.take_fault();
    if (!fault) return;
    recover(fault);
  }
}

// Anything that can overflow comes before the model's passes, so those never have to run twice.
void Simulation::rebuild_and_interact(float dt) {
  search_->rebuild();
  if (partition_) update_partition(*partition_, *search_);
  device_.scoped(type_.name, [&] { model_->interact(*search_, dt); });
}

void Simulation::record_stages() {
  const auto move = [&] { device_.scoped(type_.name, [&] { model_->move(); }); };
  const auto step = [&] {
    move();
    rebuild_and_interact(static_cast<float>(model_->timestep()));
    device_.scoped("step", [&] { advance_clock(device_, clock_.data(), model_->timestep()); });
  };
  const auto name_arrays = [&](Stages& stages) {
    name_arguments(stages, particles_.arrays());
    name_arguments(stages, search_->arrays());
  };
  move_stages_ = device_.record(move).size();
  plain_stages_ = search_->record_plainly(step);
  stages_ = device_.record(step);
  name_arrays(stages_);
  name_arrays(plain_stages_);
  for (Stage& stage : plain_stages_) stage.enqueue = nullptr;
  for (Stage& stage : stages_) {
    if (const auto found = replacements_.find(stage.id); found != replacements_.end()) replace(stage, found->second);
  }
  graph_ = nullptr;
  stages_before_interaction_ = move_stages_ + device_.record([&] { search_->rebuild(); }).size();
  unobserved_.reset();
  if (!partition_) unobserved_.emplace(*model_, *search_, clock_.data());
}

/// The stage keeps its id, role, arguments and condition, which the replacement has to live up to.
void Simulation::replace(Stage& stage, const Replacement& replacement) {
  const Stages launches = device_.record([&] { device_.only_if(stage.label.condition, [&] { replacement(stage); }); });
  stage.enqueue = [launches] {
    for (const Stage& launch : launches) launch.enqueue();
  };
  stage.shape = launches.empty() ? LaunchShape() : launches.front().shape;
  stage.source = launches.empty() ? KernelLocation() : launches.front().source;
}

bool Simulation::has_replacements() const {
  return !replacements_.empty() &&
         std::ranges::any_of(plain_stages_, [&](const Stage& stage) { return replacements_.contains(stage.id); });
}

void Simulation::replace_stage(const std::string& id, Replacement replacement) {
  std::vector<std::string> ids(plain_stages_.size());
  std::ranges::transform(plain_stages_, ids.begin(), &Stage::id);
  if (std::ranges::count(ids, id) == 0 && !replacements_.contains(id)) throw InputError(unknown_name("stage", id, ids));
  finish();
  const auto before = replacements_;
  replacements_.erase(id);
  if (replacement) replacements_[id] = std::move(replacement);
  try {
    step_plainly(false);
    record_stages();
  } catch (...) {
    replacements_ = before;
    record_stages();
    throw;
  }
}

bool Simulation::is_before_reorder() const {
  const ArrayInfo positions = ArrayInfo::of("", particles_.positions().current, particles_.size());
  return next_stage_ > 0 && std::ranges::none_of(std::span(stages_).first(next_stage_), [&](const Stage& stage) {
           return stage.output_to(positions) != nullptr;
         });
}

void Simulation::recover(const Fault& fault) {
  constexpr std::size_t remembered = 16;
  if (recoveries_.size() == remembered) recoveries_.erase(recoveries_.begin());
  recoveries_.push_back({clock_.read().step, fault});
  if (!search_->recover(fault) && !(partition_ && partition_->grow(fault))) throw Error("an unknown buffer overflowed");
  searched_box_ = particles_.box();
}

/// Leaves the step just after its move, whose results are still in the next copy.
void Simulation::recover_in_step(const Fault& fault) {
  last_step_ = clock_.read().step;
  next_stage_ = 0;
  if (fault.kind == Fault::blow_up) search_->invalidate();  // an unobserved step may have begun the next build
  if (fault.kind == Fault::blow_up && last_step_ == 0 && recipe_.points) {
    throw BlowUp(
        std::format("the simulation blew up in its first step: particle {} of the file overlaps another. "
                    "Spread them out with a smaller scale, or start a softer model, such as grains",
                    fault.particle));
  }
  if (fault.kind == Fault::blow_up) {
    throw BlowUp(
        std::format("the simulation blew up in step {}: particle {} would have jumped further than its own size. "
                    "The time step, {}, is too long for forces this strong; try a shorter one",
                    last_step_ + 1, fault.particle, model_->timestep()));
  }
  recover(fault);
  record_stages();
  next_stage_ = move_stages_;
}

void Simulation::step_plainly(bool plainly) {
  if (!search_->is_built()) {
    // The forces would no longer be beside their particles. Those of a file have none, and the step rebuilds the rest.
    if (model_->timestep() != 0)
      throw Error("another search has reordered this simulation's particles; give it a copy of the points");
    configure();
  }
  const Kernels wanted = plainly || has_replacements() ? Kernels::plain : search_->options().kernels;
  if (search_->wanted_kernels() == wanted) return;
  search_->use(wanted);
  record_stages();
}

void Simulation::advance_stage() {
  advance_stage([](const Stage& /*stage*/, const std::function<void()>& run) { run(); });
}

void Simulation::advance_stage(const std::function<void(const Stage&, const std::function<void()>&)>& around) {
  if (next_stage_ == 0) {
    finish();
    step_plainly(true);
  }
  around(stages_[next_stage_], [&] { device_.run(std::span(stages_).subspan(next_stage_, 1)); });
  if (const Fault fault = device_.take_fault()) {
    recover_in_step(fault);
  } else if (++next_stage_ == stages_.size()) {
    next_stage_ = 0;
    ++last_step_;
  }
}

void Simulation::queue(std::uint64_t steps) {
  while (next_stage_ != 0) advance_stage();
  if (steps > 0) step_plainly(false);
  last_step_ += steps;
  const bool goes_stage_by_stage = device_.timings().enabled() || has_replacements();
  if (const std::uint64_t some = unobserved_ && !goes_stage_by_stage ? unobserved_->share_of(steps) : 0; some > 0) {
    const std::span all(stages_);
    unobserved_->queue(some, all.first(stages_before_interaction_), all.subspan(stages_before_interaction_));
    steps -= some;
  }
  for (; steps > 0; --steps) {
    if (goes_stage_by_stage) {
      device_.run(stages_);
    } else {
      if (!graph_) graph_ = device_.capture(stages_);
      graph_();
    }
  }
}

void Simulation::finish() {
  queue(0);
  while (const Fault fault = device_.take_fault()) {
    const std::uint64_t wanted = last_step_;
    recover_in_step(fault);
    queue(wanted - last_step_ - 1);
  }
}

void Simulation::advance(std::uint64_t steps) {
  constexpr std::uint64_t batch = 500;  // the most steps that can idle behind a fault
  do {
    const std::uint64_t now = std::min(steps, batch);
    queue(now);
    finish();
    steps -= now;
  } while (steps > 0);
}

bool Simulation::can_set(std::string_view name, double value) const {
  return !recipe_.settings.at(name).restarts && model_->can_follow(name, value);
}

void Simulation::set(std::string_view name, double value) {
  if (!can_set(name, value)) throw InputError(std::format("this change of {} needs a new simulation", name));
  finish();
  const Settings settings = recipe_.settings;
  const Box box = particles_.box();
  recipe_.settings.set(name, value);
  try {
    model_->follow(name);
    configure();
  } catch (const InputError&) {
    resume(box, clock_.read(), settings);
    throw;
  }
}

void Simulation::resume(const Box& box, const Clock& clock, const Settings& settings) {
  device_.take_fault();
  recipe_.settings = settings;
  particles_.rescale(box);
  clock_.write(clock);
  last_step_ = clock.step;
  next_stage_ = 0;
  search_.reset();
  configure();
}

void Simulation::replace_points(const Box& box, std::shared_ptr<const std::vector<Vec3d>> points,
                                std::shared_ptr<const ParticleData> data) {
  if (!recipe_.points || points->size() != particles_.size()) throw InputError("these points need a new simulation");
  box.check_cutoff(model_->cutoff());
  finish();
  const auto place = [&] {
    const std::vector<Vec3d>& given = *recipe_.points;
    const Box fitted = recipe_.box.enclosing(given, model_->cutoff() / 4);
    fitted.check_points(given);
    std::vector<Position> positions(given.size());
    for (ParticleId id = 0; id < given.size(); ++id) positions[id] = encode(fitted, given[id], id);
    particles_.rescale(fitted);
    particles_.assign_by_id("position", std::as_bytes(std::span(positions)));
    particles_.attach(recipe_.data_of_points());
    configure();
  };
  const Box old_box = std::exchange(recipe_.box, box);
  recipe_.points.swap(points);
  recipe_.data.swap(data);
  try {
    place();
  } catch (const InputError&) {
    recipe_.box = old_box;
    recipe_.points.swap(points);
    recipe_.data.swap(data);
    search_.reset();
    place();
    throw;
  }
}

void Simulation::touch(const Hand& hand) {
  queue(0);
  cellglass::touch(particles_, hand, model_->typical_speed(), ++strokes_);
}

State Simulation::save() {
  State state{.clock = clock(), .model = recipe_.model};
  state.box = particles_.box();
  for (const Particles::Attribute& attribute : particles_.attributes()) {
    if (!attribute.is_state()) continue;
    state.attributes.push_back({attribute.name, particles_.bytes_by_id(attribute.name)});
  }
  return state;
}

void Simulation::restore(const State& state) {
  const State own = save();
  const auto find_in = [](const State& where, std::string_view name) {
    const auto found = std::ranges::find(where.attributes, name, &State::Attribute::name);
    return found == where.attributes.end() ? nullptr : &*found;
  };
  const auto refuse = [](const std::string& cause) {
    throw InputError("the saved particles do not belong to this scene: " + cause);
  };
  if (!state.model.empty() && state.model != recipe_.model)
    refuse(std::format("they are of the model '{}'", state.model));
  if (state.box.dimensions != own.box.dimensions) refuse(std::format("they are in {}D", state.box.dimensions));
  const State::Attribute* positions = find_in(state, "position");
  if (positions == nullptr) refuse("they have no positions");
  for (const auto& [name, values] : state.attributes) {
    if (find_in(own, name) == nullptr) refuse(std::format("its model has no attribute '{:.80}'", name));
    if (find_in(own, name)->values.size() != values.size()) refuse(std::format("'{}' has the wrong size", name));
  }
  state.box.check();
  for (Index id = 0; id < particles_.size(); ++id) {
    Position position;
    std::memcpy(&position, &positions->values[id * sizeof position], sizeof position);
    if (position.id != id || !Space(state.box).holds(position)) {
      throw InputError(std::format("the saved position of particle {} is damaged", id));
    }
  }
  particles_.assign_by_id("position", positions->values);
  for (const auto& [name, values] : std::span(own.attributes).subspan(1)) {
    particles_.assign_by_id(name, find_in(state, name) != nullptr ? find_in(state, name)->values : values);
  }
  resume(state.box, state.clock, Settings(recipe_.settings));
  // Priming worked out the forces and contacts again, which need not round as the step that was saved did.
  for (const auto& [name, values] : state.attributes) {
    if (name != positions->name) particles_.assign_by_id(name, values);
  }
}

Totals Simulation::totals() {
  finish();
  return totals_of(particles_);
}

std::vector<Reading> Simulation::readings() { return model_->read(totals(), clock()); }

std::uint64_t Simulation::state_hash() {
  finish();
  return particles_.hash();
}

Clock Simulation::clock() {
  finish();
  return clock_.read();
}

}  // namespace cellglass
