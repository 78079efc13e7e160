#include "app/session/workload.hpp"

#include <format>

namespace cellglass {
namespace {

/// Distance tests in one step.
double tests_in_step(const Simulation& simulation, double mean_neighbours, const Settings& settings) {
  const Settings& now = simulation.recipe().settings;
  const auto ratio = [&](std::string_view name) {
    return now.has(name) && now.get(name) > 0 ? settings.get(name) / now.get(name) : 1;
  };
  const double count = now.has("particles") ? settings.get("particles") : simulation.particles().size();
  if (settings.at("structure").text() == Brute::name) return count * count;
  const int dimensions = simulation.particles().box().dimensions;
  const double searched = ratio("cutoff") * ratio("smoothing") * (2 + settings.get("cell_size"));  // in present cutoffs
  const double ball = dimensions == 3 ? 4.19 : 3.14;
  return count * std::min(count, 30 + mean_neighbours * ratio("density") * std::pow(searched, dimensions) / ball);
}

}  // namespace

void size_to_machine(Scene& scene, const Machine& machine) {
  const double hint = scene.display.get(machine.is_gpu() ? "gpu_particles" : "cpu_particles");
  if (hint == 0 || scene.state || scene.file) return;
  // Doubling or halving each side keeps a lattice whole.
  const double whole_step = std::pow(2, scene.recipe.box.dimensions);
  double count = hint;
  if (machine.is_gpu() && machine.copy_bandwidth < 150) count /= whole_step;
  if (!machine.is_gpu() && machine.options.threads >= 12) count *= whole_step;
  Settings& settings = scene.recipe.settings;
  if (!settings.has("density") && count > settings.get("particles")) {
    // Sand, water and birds have further to go in a larger box, at the same speed.
    Parameter& steps = scene.display.at("steps_per_frame");
    const double longer = std::pow(count / std::max(settings.get("particles"), 1.0), 1.0 / scene.recipe.box.dimensions);
    steps.value = std::min(std::round(steps.value * std::sqrt(longer)), steps.allowed.high);
  }
  settings.set("particles", std::round(count));
}

void check_step_stays_short(const Simulation& simulation, double mean_neighbours, const Settings& changed,
                            const Machine& machine) {
  // Rough rates, from the melt: a GPU's keeps pace with its memory's.
  const double tests_per_second = machine.is_gpu() ? 2e8 * machine.copy_bandwidth : 2.5e8 * machine.options.threads;
  const double tests = tests_in_step(simulation, mean_neighbours, changed);
  if (tests / tests_per_second < 5 || tests <= tests_in_step(simulation, mean_neighbours, simulation.recipe().settings))
    return;
  throw InputError(
      std::format("that would take about {:.2g} distance tests, or {:.1f} s, in every step; "
                  "use fewer particles, or run it with 'cellglass simulate'",
                  tests, tests / tests_per_second));
}

}  // namespace cellglass
