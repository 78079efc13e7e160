// One frame of a session, and the picture that comes of it.
#include <algorithm>

#include "app/session/session.hpp"

namespace cellglass {
namespace {

/// Keeps a colour map's range on the middle 98% of a distribution, in whole `units`, moving it only when it must.
void follow_bulk(Range& range, const Distribution& distribution, double unit) {
  const auto total = static_cast<double>(distribution.inside());
  if (total == 0) return;
  Range bulk;
  double below = 0;
  for (std::size_t bin = 0; below < 0.99 * total; below += distribution.counts[bin++]) {
    if (below <= 0.01 * total) bulk.low = distribution.edges[bin];
    bulk.high = distribution.edges[bin];
  }
  const double span = std::max(bulk.high - bulk.low, 2 * unit);
  const double slack = std::max(0.2 * span, unit);
  if (std::abs(bulk.low - range.low) <= slack && std::abs(bulk.low + span - range.high) <= slack) return;
  range = {std::floor(bulk.low / unit) * unit, std::ceil((bulk.low + span) / unit) * unit};
}

}  // namespace

void Session::update(Pace pace) {
  for (const auto& command : std::exchange(commands_, {})) attempt(command);
  // A buffer that cannot grow leaves the step unfinished, so go back to a state that fitted.
  const auto recover = [&] {
    try {
      run_->simulation.finish();
    } catch (const CapacityError&) {
      return_to_last_good_state();
      throw;
    }
  };
  if (snapshot().fault) attempt(recover);

  if (playback_) attempt([&] { follow_trajectory(pace); });

  const std::uint64_t steps = steps_to_take(pace);
  Timings& clock = run_->simulation.device().timings();
  steps_asked_ = 0;
  if (steps > 0) {
    blow_up_.clear();
    last_stage_.reset();
    attempt([&] { run_->simulation.queue(0); });
    clock.enable(times_kernels);
    run_->simulation.queue(steps);
    if (pace == Pace::exact) attempt(recover);
  }
  attempt([&] { observe(pace == Pace::exact); });
  clock.enable(false);
  take_timings(steps, pace);

  constexpr int frames_between_moments = 12;
  if (steps > 0 && blow_up_.empty() && ++frames_since_remembered_ == frames_between_moments) {
    run_->rewind.remember();
    frames_since_remembered_ = 0;
  }
  follow_selection(0.18);
  if (notice && !notice->is_error && ++notice->frames_shown > 400) notice.reset();
}

std::uint64_t Session::steps_to_take(Pace pace) const {
  if (!playing) return steps_asked_;
  const auto wanted = scene_.display.get<std::uint64_t>("steps_per_frame");
  if (pace == Pace::exact) return wanted;
  // After a change nothing is known of the cost, so the number climbs from one.
  const double budget_microseconds = machine_.is_gpu() ? 25'000 : 20'000;
  const auto affordable = static_cast<std::uint64_t>(budget_microseconds / std::max(timings_.step_time(), 1.0));
  return std::clamp<std::uint64_t>(std::min(affordable, 2 * last_steps_), 1, wanted);
}

void Session::observe(bool wait) {
  const Simulation& simulation = run_->simulation;
  const Picture shown = picture();
  const Subject subject = simulation.subject();
  if (wishes.inspection || last_stage_) inspection_ = inspect_arrays(simulation.search());
  if (simulation.next_stage() != 0) {
    run_->buffers.write(shown.slice.size(), [&](const DrawBuffers& canvas) {
      draw_spheres(subject.search, shown.colour, subject.radii, canvas, is_before_reorder());
      shade_cells(subject.search, shown.slice, canvas, is_before_reorder());
    });
    return;
  }

  const Request request{.colour = shown.colour,
                        .overlay = shown.overlay,
                        .slice_axis = scene_.display.get<int>("slice_axis"),
                        .slice = scene_.display.get("slice"),
                        .selected = selected(),
                        .strip_start = wishes.strip_start,
                        .method = scene_.display.get<HistogramMethod>("method"),
                        .channels = wishes.channels,
                        .fields = wishes.fields,
                        .warps = wishes.warps,
                        .pair_distribution = wishes.pair_distribution};
  run_->buffers.write(shown.slice.size(),
                      [&](const DrawBuffers& canvas) { run_->observer.observe(subject, request, canvas); });
  if (wait) run_->observer.catch_up();
  follow_bulk(occupancy_range_, snapshot().occupancy, 1);
  follow_bulk(neighbour_range_, snapshot().neighbours, 1);
  follow_bulk(speed_range_, snapshot().speed, 0.1);
  run_->readings.add(snapshot().clock.time, simulation.model().read(snapshot().summary.totals, snapshot().clock));
}

void Session::settle() {
  for (int look = 0; look < 3; ++look) observe(true);
  follow_selection(1);
}

void Session::take_timings(std::uint64_t steps, Pace pace) {
  Timings& clock = run_->simulation.device().timings();
  std::span<const KernelTime> times = clock.end_frame();
  const std::uint64_t earlier_steps = std::exchange(last_steps_, steps);
  if (pace == Pace::exact) times = clock.end_frame();
  const std::uint64_t timed_steps = pace == Pace::exact ? steps : earlier_steps;
  if (timed_steps == 0 || times.empty() || snapshot().fault) return;

  const auto& recoveries = simulation().recoveries();
  const std::uint64_t events = snapshot().verlet.rebuilds + (recoveries.empty() ? 0 : recoveries.back().step);
  timings_.add(times, simulation().stages(), timed_steps, std::exchange(events_seen_, events) != events);
}

void Session::follow_selection(double rate) {
  const Selection& selection = snapshot().summary.selection;
  const bool following = selection.index != no_index && scene_.display.get<bool>("follow");
  if (following) {
    const Vec3d point = snapshot().box.origin + selection.offset.as<double>();
    focus_.point = focus_.blend < 0.01 ? point : focus_.point + (point - focus_.point) * std::min(2 * rate, 1.0);
    focus_.radius = 2.9 * simulation().search().options().cutoff;
  }
  focus_.blend = std::lerp(focus_.blend, following ? 1 : 0, rate);
}

bool Session::is_before_reorder() const {
  const auto done = std::span(simulation().stages()).first(simulation().next_stage());
  return !done.empty() &&
         std::ranges::none_of(done, [](const Stage& stage) { return std::string_view(stage.label.name) == "reorder"; });
}

std::optional<ParticleId> Session::selected() const {
  const double id = scene_.display.get("selected");
  return id >= 0 && id < simulation().particles().size() ? std::optional(static_cast<ParticleId>(id)) : std::nullopt;
}

const Box& Session::home() const {
  const Box& box = simulation().particles().box();
  return box.is_open(0) || box.is_open(1) ? simulation().layout().box : box;
}

Picture Session::picture() const {
  const Search& search = simulation().search();
  const Settings& display = scene_.display;
  const Snapshot& seen = snapshot();
  Picture picture{.box = search.particles().box(),
                  .obstacles = simulation().layout().obstacles,
                  .grid = search.grid(),
                  .colour = display.get<ColourBy>("colour_by"),
                  .overlay = display.get<Overlay>("overlay"),
                  .rasteriser = display.get<Rasteriser>("rasteriser"),
                  .cut_away = display.get<bool>("cut_away"),
                  .has_selection = selected() && simulation().next_stage() == 0,
                  .radius_scale = display.get<float>("particle_size"),
                  .occupancy_range = occupancy_range_,
                  .cutoff = static_cast<float>(search.options().cutoff),
                  .skin = search.as<Verlet>() != nullptr ? static_cast<float>(search.as<Verlet>()->skin()) : 0};
  picture.slice = Slice(picture.grid, picture.box.dimensions, display.get<int>("slice_axis"), display.get("slice"));

  // The scene carries one overlay at a time, and only one that the structure has.
  const bool lacking = picture.overlay == Overlay::curve
                           ? search.as<Sorted>() == nullptr
                           : picture.overlay >= Overlay::blocks && search.as<Sparse>() == nullptr;
  if (lacking) picture.overlay = Overlay::occupancy;
  if (picture.colour == ColourBy::rank && simulation().partition() == nullptr) picture.colour = ColourBy::speed;
  if (picture.has_selection && picture.overlay != Overlay::curve) picture.overlay = Overlay::none;
  if (picture.overlay == Overlay::curve && !picture.has_selection) picture.radius_scale *= 0.3F;
  if (picture.shows_field()) {
    picture.field_range.high = std::max(
        seen.summary.block.largest[static_cast<int>(picture.overlay) - static_cast<int>(Overlay::density)], 1e-30F);
  }

  if (picture.colour == ColourBy::speed) picture.particle_range = {0, 1.25 * speed_range_.high};
  if (picture.colour == ColourBy::neighbours) picture.particle_range = neighbour_range_;
  if (picture.colour == ColourBy::index) picture.particle_range.high = std::max(search.particles().size(), 1U);
  return picture;
}

}  // namespace cellglass
