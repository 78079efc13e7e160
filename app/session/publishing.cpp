// How a session fills its snapshot, and what it learns from that about the cost of a step.
#include <algorithm>

#include "app/lab/swap.hpp"
#include "app/session/session.hpp"
#include "engine/analysis/measures.hpp"

namespace cellglass {
namespace {

/// In microseconds: what the steps of one live frame may take.
double budget_on(const Machine& machine) { return machine.is_gpu() ? 25'000 : 20'000; }

bool is_for_viewing(const MemoryUse& use) {
  constexpr std::array<std::string_view, 3> labels{"rewind", "cell fields", "summary"};
  return std::ranges::count(labels, use.label) > 0;
}

Stages without_closures(Stages stages) {
  for (Stage& stage : stages) stage.enqueue = nullptr;
  return stages;
}

}  // namespace

std::uint64_t Session::steps_for_frame(std::uint64_t wanted, Pace pace) const {
  if (!playing_) return 0;
  if (pace == Pace::exact) return wanted;
  // After a change nothing is known of the cost, so the number climbs from one.
  const auto affordable =
      static_cast<std::uint64_t>(budget_on(snapshot_.machine) / std::max(snapshot_.timings.step_time(), 1.0));
  return std::clamp<std::uint64_t>(std::min(affordable, 2 * steps_in_last_frame_), 1, wanted);
}

bool Session::are_quick(std::uint64_t steps) const {
  if (swap_ && swap_->report.stopped.empty()) return false;
  return knows_step_time_ && simulation().next_stage() == 0 && !live_->observer.snapshot().fault &&
         static_cast<double>(steps) * snapshot_.timings.step_time() <= budget_on(snapshot_.machine);
}

void Session::publish() {
  Unpublished news = std::exchange(unpublished_, {});
  SessionSnapshot& s = snapshot_;
  if (news.set_up) publish_set_up();
  if (news.new_timings) s.timings = {};
  if (news.new_step) s.timings.restart();
  if (news.new_readings) s.readings = {};
  if (news.inspection) s.inspection = std::move(*news.inspection);

  s.playing = playing_;
  s.blow_up = blow_up_;
  s.next_stage = simulation().next_stage();
  s.last_stage = last_stage_;
  s.is_before_reorder = simulation().is_before_reorder();
  s.moments = {
      .kept = live_->rewind.size(), .capacity = live_->rewind.capacity(), .position = live_->rewind.position()};
  Device& device = live_->simulation.device();
  s.memory.clear();
  s.viewer_memory.clear();
  for (const MemoryUse& use : device.allocator().uses())
    (is_for_viewing(use) ? s.viewer_memory : s.memory).push_back(use);
  s.workspace.assign(device.workspace().high_water_marks().begin(), device.workspace().high_water_marks().end());
  s.workspace_high_water_mark = device.workspace().high_water_mark();
}

void Session::publish_set_up() {
  Simulation& running = live_->simulation;
  const Search& search = running.search();
  SessionSnapshot& s = snapshot_;
  s.scene = scene_;
  s.scene.recipe = running.recipe();
  s.time_unit = running.type().time_unit;

  s.particles = running.particles().size();
  s.box = running.particles().box();
  s.home = framing_.home(s.scene, s.box.is_open(0) || s.box.is_open(1) ? running.layout().box : s.box);
  s.obstacles = running.layout().obstacles;
  s.radii = running.model().radii();
  s.quantities = quantities_of(running.particles());
  for (const std::string& name : measure_names(running.particles())) {
    if (std::ranges::count(s.quantities, name, &QuantityInfo::name) == 0) s.quantities.push_back({.name = name});
  }
  if (const auto& data = running.particles().data(); std::exchange(s.data, data) != data) {
    s.species_counts = data ? data->species_counts() : std::vector<std::uint64_t>();
    s.full_colour = data ? data->full_colour() : 1;
  }

  s.grid = search.grid();
  s.search = search.options();
  s.structure_name = search.structure_name();
  s.structure = search.describe();
  if (running.next_stage() == 0 && !last_stage_) s.structure_in_play = s.structure;
  s.split = running.partition() != nullptr ? std::optional(running.partition()->split()) : std::nullopt;
  s.stages = without_closures(running.stages());
  s.plain_stages = without_closures(running.plain_stages());
  s.swap = swap_ ? std::optional(swap_->report) : std::nullopt;
  s.recoveries.clear();
  for (const auto& [step, fault] : running.recoveries()) s.recoveries.push_back({step, fault});
}

void Session::observe(const Request& request, const DrawBuffers& buffers, bool wait, bool timed) {
  const Subject subject = simulation().subject();
  const TimedScope scope(live_->simulation.device(), timed);
  has_jumped_ = false;
  measured_ = request.quantities();
  bond_length_ = request.bond_length;
  if (buffers.spheres != nullptr) particles_drawn_ = simulation().particles().size();
  if (simulation().next_stage() != 0) {
    publish();
    live_->observer.observe_mid_step(subject, request, buffers, snapshot_.is_before_reorder);
    snapshot_.seen.summary.lit = live_->observer.snapshot().summary.lit;
    return;
  }

  live_->observer.observe(subject, request, buffers);
  if (wait) live_->observer.catch_up();
  publish();
  const Snapshot& seen = snapshot_.seen = live_->observer.snapshot();
  snapshot_.readings.add(seen.clock.time, simulation().model().read(seen.summary.totals, seen.clock));
}

void Session::inspect() {
  if (!last_stage_) unpublished_.inspection = inspect_arrays(simulation());
  publish();
}

void Session::end_frame(bool wait, std::span<const KernelTime> drawing) {
  Timings& timings = live_->simulation.device().timings();
  std::span<const KernelTime> times = timings.end_frame();
  if (wait) times = timings.end_frame();
  const std::uint64_t steps = wait ? steps_in_frame_ : steps_in_last_frame_;
  snapshot_.steps_in_last_frame = steps_in_last_frame_ = std::exchange(steps_in_frame_, 0);
  if (steps == 0 || times.empty() || snapshot_.seen.fault) return;

  const auto& recoveries = simulation().recoveries();
  const std::uint64_t events = snapshot_.seen.verlet.rebuilds + (recoveries.empty() ? 0 : recoveries.back().step);
  snapshot_.timings.add(times, simulation().stages(), steps, std::exchange(events_seen_, events) != events, drawing);
  snapshot_.timings.add_launches(timings.launches(), simulation().stages());
  knows_step_time_ = !last_stage_;
}

}  // namespace cellglass
