#include "app/bench/bench.hpp"

#include <algorithm>
#include <array>
#include <chrono>

namespace cellglass {

void bench_cells(const Bench&), bench_histograms(const Bench&), bench_steps(const Bench&), bench_scale(const Bench&),
    bench_frames(const Bench&), bench_cpu(const Bench&), bench_lab(const Bench&), bench_queries(const Bench&);

std::span<const Suite> bench_suites() {
  static constexpr std::array suites{Suite{"cells", bench_cells},   Suite{"histogram", bench_histograms},
                                     Suite{"query", bench_queries}, Suite{"step", bench_steps},
                                     Suite{"scale", bench_scale},   Suite{"frame", bench_frames},
                                     Suite{"cpu", bench_cpu},       Suite{"lab", bench_lab}};
  return suites;
}

std::optional<bool> BenchRow::meets_goal() const {
  if (goal.most_bytes_each && bytes > *goal.most_bytes_each * static_cast<double>(items)) return false;
  if (goal.most_us) return verified && median_us <= *goal.most_us;
  if (goal.speedup && baseline_us) return verified && *baseline_us >= *goal.speedup * median_us;
  return std::nullopt;
}

void Bench::row(const std::string& name, Index items, Goal goal, const std::function<void(BenchRow&)>& measure) const {
  constexpr Index fewest_items = 500;  // a melt three cutoffs wide
  BenchRow row{.name = name, .items = std::max(items / shrink, fewest_items), .goal = shrink == 1 ? goal : Goal{}};
  if (!row.full_name().starts_with(prefix)) return;
  try {
    measure(row);
  } catch (const CapacityError& error) {
    row = {.name = name, .items = row.items, .note = error.what()};
  }
  report(row);
}

double median_us(Device& device, const std::function<void()>& work) {
  const auto start = device.backend().make_marker();
  const auto stop = device.backend().make_marker();
  std::vector<double> times;
  for (int run = -3; run < 21; ++run) {
    start->place();
    work();
    stop->place();
    stop->wait();
    if (run >= 0) times.push_back(stop->microseconds_since(*start));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double microseconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

double mean_step_us(Simulation& simulation, Index steps) {
  simulation.finish();
  return microseconds_of([&] { simulation.advance(steps); }) / steps;
}

Scene bench_scene(const std::string& name, Index particles,
                  std::initializer_list<std::pair<const char*, const char*>> changes) {
  Scene scene = load_scene(name);
  scene.recipe.settings.set("particles", particles);
  for (const auto& [key, value] : changes) scene.settings_with(key).set(key, value);
  return scene;
}

double share_that_differs(std::span<const std::uint8_t> a, std::span<const std::uint8_t> b) {
  std::size_t different = 0;
  for (std::size_t k = 0; k < a.size(); ++k) different += std::abs(a[k] - b[k]) > 8 ? 1 : 0;
  return static_cast<double>(different) / static_cast<double>(a.size());
}

bool found_every_pair(const Simulation& simulation) {
  const Particles& own = simulation.particles();
  Particles copy(own.device(), own.box(), own.size());
  own.device().copy_now(copy.positions().next, own.positions().current, own.size() * sizeof(Position));
  Search plain(copy, {.cutoff = simulation.search().options().cutoff, .kernels = Kernels::plain});
  plain.build();
  plain.count_neighbours();
  return copy.column_by_id("neighbours") == own.column_by_id("neighbours");
}

}  // namespace cellglass
