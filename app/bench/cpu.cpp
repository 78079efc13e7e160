// The melt on the CPU, side by side with LAMMPS on one core if `lmp` is on the PATH.
#include <format>
#include <sstream>

#include "app/bench/bench.hpp"
#include "app/capture/process.hpp"
#include "engine/search/simd_search.hpp"

namespace cellglass {
namespace {

struct Outcome {
  double step_us = 0, temperature = 0, potential_energy = 0;
};

/// With the settings of LAMMPS's own benchmark, which rebuilds its list every 20 steps whatever has moved.
std::optional<Outcome> run_lammps(Index cells, Index steps) {
  const std::string script = std::format(
      "units lj\nlattice fcc 0.8442\nregion all block 0 {0} 0 {0} 0 {0}\ncreate_box 1 all\ncreate_atoms 1 box\n"
      "mass 1 1\nvelocity all create 1.44 1\npair_style lj/cut 2.5\npair_coeff 1 1 1 1\nneighbor 0.3 bin\n"
      "neigh_modify delay 0 every 20 check no\nfix move all nve\nrun {1}\nrun {1}\nprint \"Ended $(temp) $(pe)\"\n",
      cells, steps);
  std::optional<Process> lammps;
  try {
    lammps.emplace(std::vector<std::string>{"lmp", "-log", "none"});
  } catch (const Error&) {
    return std::nullopt;
  }
  lammps->write({reinterpret_cast<const std::uint8_t*>(script.data()), script.size()});
  const Process::Outcome printed = lammps->finish();
  const auto after = [&](std::string_view words) {
    const std::size_t place = printed.output.rfind(words);
    if (place == std::string::npos) throw Error("lmp failed: " + printed.output + printed.errors);
    return std::istringstream(printed.output.substr(place + words.size()));
  };
  Outcome outcome;
  after("Loop time of") >> outcome.step_us;
  after("Ended") >> outcome.temperature >> outcome.potential_energy;
  outcome.step_us *= 1e6 / steps;
  return outcome;
}

}  // namespace

void bench_cpu(const Bench& bench) {
  const Index steps = bench.steps(1000);
  std::optional<Outcome> lammps;
  const auto measure = [&](const char* structure, int threads, BenchRow& row) {
    const auto cells = static_cast<Index>(std::lround(std::cbrt(static_cast<double>(row.items) / 4)));
    row.items = 4 * cells * cells * cells;
    if (!lammps) lammps = run_lammps(cells, steps);
    Simulation simulation(bench_scene("melt", static_cast<Index>(row.items), {{"structure", structure}}).recipe,
                          {.backend = BackendChoice::cpu, .threads = threads});
    simulation.advance(steps);
    row.median_us = mean_step_us(simulation, steps);
    row.verified = found_every_pair(simulation);
    row.note = simd_name() + (lammps ? "" : "; no lmp on the PATH");
    if (!lammps) return;
    row.baseline_us = lammps->step_us;
    // The two draw different velocities, so they agree only to within the liquid's fluctuations.
    const double tolerance = 4 / std::sqrt(static_cast<double>(row.items));
    const std::vector<Reading> readings = simulation.readings();
    for (const Reading& reading : readings) {
      const std::string_view key = reading.key;
      if (key == "temperature") row.verified &= std::abs(reading.value - lammps->temperature) < tolerance;
      if (key == "potential_energy") row.verified &= std::abs(reading.value - lammps->potential_energy) < tolerance;
    }
  };
  bench.row("cpu/melt-verlet", 32'000, {4.5}, [&](BenchRow& row) { measure("verlet", 1, row); });
  bench.row("cpu/melt", 32'000, {2.5}, [&](BenchRow& row) { measure("auto", 1, row); });
  bench.row("cpu/melt-verlet-2-threads", 32'000, {2 * 1.7}, [&](BenchRow& row) { measure("verlet", 2, row); });
}

}  // namespace cellglass
