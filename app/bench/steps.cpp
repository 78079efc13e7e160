// Whole steps of each model, replayed as graphs, and how the cost of the melt's grows with its size.
#include <format>

#include "app/bench/bench.hpp"
#include "engine/benchmark/baselines.hpp"

namespace cellglass {
namespace {

Goal rate(Index particles, double millions_a_second) { return {.most_us = particles / millions_a_second}; }

bool nearly_equal(double a, double b) { return std::abs(a - b) <= 1e-4 * std::abs(b); }

/// Few enough steps that rounding has not yet parted two runs from one state.
constexpr Index steps_to_compare = 10;

void note_memory(Simulation& simulation, BenchRow& row) {
  row.bytes = simulation.device().allocator().bytes_in_use();
  row.note = std::format("{:.0f} bytes a particle", static_cast<double>(*row.bytes) / static_cast<double>(row.items));
}

void measure_melt(const Bench& bench, const char* structure, Index melting, Index timed, BenchRow& row) {
  const Scene scene = bench_scene("melt", static_cast<Index>(row.items), {{"structure", structure}});
  Simulation simulation(scene.recipe, bench.device);
  simulation.advance(melting);
  row.median_us = mean_step_us(simulation, timed);
  Device& device = simulation.device();
  note_memory(simulation, row);

  const Settings& settings = scene.recipe.settings;
  TextbookMelt textbook(simulation.particles(), settings.get<float>("cutoff"), settings.get<float>("timestep"));
  const std::function<void()> textbook_step = device.capture(device.record([&] { textbook.step(); }));
  const auto advance_textbook = [&](Index steps) {
    for (; steps > 0; --steps) textbook_step();
    device.backend().wait();
  };
  advance_textbook(steps_to_compare);
  simulation.advance(steps_to_compare);
  row.verified = nearly_equal(simulation.totals().kinetic, textbook.kinetic_energy()) && found_every_pair(simulation);
  const Index few = std::max(timed / 5, 5U);  // every step of the textbook's costs the same
  row.baseline_us = microseconds_of([&] { advance_textbook(few); }) / few;
}

/// The baseline is the same model on the plain kernels, from the same state.
void measure_against_plain(const Bench& bench, Recipe recipe, Index settling, Index timed, BenchRow& row) {
  Simulation tuned(recipe, bench.device);
  tuned.advance(settling);
  recipe.settings.set("kernels", "plain");
  Simulation plain(recipe, bench.device);
  plain.restore(tuned.save());
  for (Simulation* simulation : {&tuned, &plain}) simulation->advance(steps_to_compare);
  const bool same_motion = nearly_equal(tuned.totals().kinetic, plain.totals().kinetic);
  row.median_us = mean_step_us(tuned, timed);
  note_memory(tuned, row);
  row.baseline_us = mean_step_us(plain, std::max(timed / 5, 5U));
  row.verified = same_motion && found_every_pair(tuned);
  row.note += std::format(", {:.1f} neighbours each",
                          static_cast<double>(tuned.totals().neighbours) / static_cast<double>(row.items));
}

/// The melt's crystal in a box whose second edge leans by a whole number of lattice cells, about a quarter of its side.
Recipe tilted_melt(Index count) {
  Recipe recipe = bench_scene("melt", count).recipe;
  const Layout upright = recipe.type().lay_out(recipe);
  const double cells = std::round(std::cbrt(count / 4.0));
  recipe.box = upright.box;
  recipe.box.xy = upright.box.lengths.x * std::round(cells / 4) / cells;
  recipe.points = std::make_shared<const std::vector<Vec3d>>(upright.points);
  return recipe;
}

Recipe equal_grains_in_a_box(Index count, const char* structure) {
  Recipe recipe = bench_scene("grains", count, {{"size_spread", "0"}, {"structure", structure}}).recipe;
  recipe.box = Box::with(Boundary::wall, {1, 1, 1});
  recipe.regions = {{.kind = Shape::Kind::box, .centre = {0.5F, 0.4F, 0.5F}, .half_size = {0.45F, 0.4F, 0.45F}}};
  recipe.obstacles.clear();
  return recipe;
}

}  // namespace

void bench_steps(const Bench& bench) {
  constexpr Index million = 1U << 20;
  Goal near_upright;
  bench.row("step/melt", million, rate(million, 3450), [&](BenchRow& row) {
    measure_melt(bench, "counting", bench.steps(1000), bench.steps(1000), row);
    near_upright.most_us = 1.25 * row.median_us;
  });
  const auto with_list = [&](Index count, Goal goal) {
    bench.row("step/melt-verlet", count, goal,
              [&](BenchRow& row) { measure_melt(bench, "verlet", bench.steps(1000), bench.steps(1000), row); });
  };
  with_list(million, {.most_us = rate(million, 4000).most_us, .most_bytes_each = 200});
  with_list(32'000, rate(32'000, 1500));
  with_list(4000, {.most_us = 12});
  bench.row("step/melt-tilted", million, near_upright, [&](BenchRow& row) {
    measure_against_plain(bench, tilted_melt(static_cast<Index>(row.items)), bench.steps(1000), bench.steps(1000), row);
  });
  for (const auto& [name, structure] : {std::pair{"step/grains", "auto"}, {"step/grains-verlet", "verlet"}}) {
    bench.row(name, 1U << 17, {.most_us = 50}, [&](BenchRow& row) {
      measure_against_plain(bench, equal_grains_in_a_box(static_cast<Index>(row.items), structure), bench.steps(10'000),
                            bench.steps(1000), row);
    });
  }
  bench.row("step/dam-break", 1'000'000, rate(1'000'000, 550), [&](BenchRow& row) {
    const Scene scene =
        bench_scene("dam-break", static_cast<Index>(row.items), {{"smoothing", "2"}, {"timestep", "0.05"}});
    measure_against_plain(bench, scene.recipe, bench.steps(500), bench.steps(100), row);
  });
}

void bench_scale(const Bench& bench) {
  std::optional<double> at_a_million;
  for (const Index count : {4000U, 32'000U, 256'000U, 1'048'576U, 4'000'000U, 16'384'000U}) {
    const Goal goal = count > 16'000'000 && at_a_million ? Goal{.most_us = 1.2 * *at_a_million * count} : Goal{};
    bench.row("scale/melt", count, goal, [&](BenchRow& row) {
      measure_melt(bench, "counting", bench.steps(200), bench.steps(50), row);
      if (count == 1'048'576) at_a_million = row.median_us / count;
    });
  }
}

}  // namespace cellglass
