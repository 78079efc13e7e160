#include "engine/physics/lennard_jones.hpp"

#include "engine/analysis/radial_distribution.hpp"
#include "engine/io/trajectory.hpp"
#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(LennardJones);

// NIST's Lennard-Jones sample configurations; the triclinic energy is FEASST's.
TEST_P(LennardJones, GivesNistsEnergiesAndVirials) {
  NEEDS_REFERENCE_DATA();
  const auto cube = [](double side) { return Box::with(Boundary::periodic, {side, side, side}); };
  Box tilted = Box::with(Boundary::periodic, {10, 9.84807753012208, 9.64974312607518});
  tilted.xy = 1.7364817766693041;
  tilted.xz = 2.5881904510252074;
  tilted.yz = 0.42863479791864567;
  for (const auto& [file, box, cutoff, energy, virial] :
       {std::tuple{"lj-1.xyz", cube(10), 3.0, -4351.5, -568.67},
        {"lj-1.xyz", cube(10), 4.0, -4467.5, -1263.9},
        {"lj-2.xyz", cube(8), 3.0, -690.00, -568.46},
        {"lj-2.xyz", cube(8), 4.0, -704.60, -655.99},
        {"lj-4.xyz", cube(8), 3.0, -16.790, -46.249},
        {"lj-4.xyz", cube(8), 4.0, -17.060, -47.869},
        {"lj_triclinic_sample_config_periodic3.xyz", tilted, 3.0, -505.786, 557.53}}) {
    for (const std::string& structure : structure_names()) {
      Particles particles(device(), box, open_trajectory(reference_data() / "files" / file)->read(0).points);
      Search search(particles, {.cutoff = cutoff, .structure = structure});
      search.build();
      const Totals totals = lennard_jones_totals(search);
      EXPECT_NEAR(totals.potential, energy, -1e-4 * energy) << file << ' ' << structure;
      EXPECT_NEAR(totals.virial, virial, 0.1) << file << ' ' << structure;
    }
  }
}

TEST_P(LennardJones, MeltsAsLammpsBenchmarkDoes) {
  Simulation simulation(recipe_of("melt", {{"particles", "32000"}}), options());
  EXPECT_NEAR(reading(simulation, "temperature"), 1.44, 1e-6);
  EXPECT_NEAR(reading(simulation, "potential_energy"), -6.7733681, 1e-5);
  EXPECT_NEAR(reading(simulation, "total_energy"), -4.6134356, 1e-5);
  EXPECT_NEAR(reading(simulation, "pressure"), -5.0197073, 2e-5);
  simulation.advance(100);
  EXPECT_NEAR(reading(simulation, "temperature"), 0.7575, 0.015);
  EXPECT_NEAR(reading(simulation, "potential_energy"), -5.7585, 0.02);
  EXPECT_NEAR(reading(simulation, "total_energy"), -4.6224, 0.001);
  EXPECT_NEAR(reading(simulation, "pressure"), 0.207, 0.1);
}

double energy_drift(Simulation& simulation) {
  simulation.advance(1000);
  const double early = mean_reading(simulation, "total_energy", 100, 10);
  simulation.advance(7000);
  return std::abs(mean_reading(simulation, "total_energy", 100, 10) - early);
}

TEST_P(LennardJones, ConservesEnergyOverTenThousandSteps) {
  const Changes changes{{"particles", on_gpu() ? "4000" : "864"}, {"shift", "true"}, {"structure", "verlet"}};
  Simulation simulation(recipe_of("melt", changes), options(true));
  EXPECT_LT(energy_drift(simulation), 3e-4);
  EXPECT_LT(length(simulation.totals().momentum) / simulation.particles().size(), 1e-6);
}

// A drop of liquid near the far corner of a box 1,000 wide, where float32 coordinates would be 6e-5 apart.
TEST_P(LennardJones, ConservesEnergyInAVeryLargeBox) {
  const Changes changes{
      {"particles", on_gpu() ? "4000" : "864"}, {"shift", "true"}, {"structure", "sparse"}, {"temperature", "1"}};
  Simulation simulation(recipe_of("melt", changes), options(true));
  std::vector<Vec3d> points = simulation.particles().points();
  std::vector<Vec3> velocities;
  for (Vec3d& point : points) point += {960, 960, 960};
  for (const Packed& velocity : simulation.particles().values_by_id<Packed>("velocity"))
    velocities.push_back(velocity.vector);
  place(simulation, Box::with(Boundary::periodic, {1000, 1000, 1000}), points, velocities);
  EXPECT_LT(energy_drift(simulation), 3e-4);
}

// NIST's Monte Carlo at T = 0.85. On the CPU the runs are a third of the stated length.
TEST_P(LennardJones, FollowsNistsEquationOfState) {
  for (const auto& [density, energy, pressure, energy_within, pressure_within] :
       {std::tuple{"0.009", -0.093973, 0.0071641, 0.006, 0.0002},
        {"0.776", -5.5121, 0.0068, 0.02, 0.1},
        {"0.860", -6.0305, 1.266, 0.02, 0.1}}) {
    Simulation simulation(
        recipe_of("argon",
                  {{"particles", "500"}, {"density", density}, {"temperature", "0.85"}, {"structure", "verlet"}}),
        options(true));
    const bool full = on_gpu() || energy > -1;
    const int samples = full ? 2000 : 700;
    simulation.advance(full ? 10'000 : 3000);
    double mean_pressure = 0;
    double mean_energy = 0;
    for (int k = 0; k < samples; ++k) {
      mean_energy += mean_reading(simulation, "potential_energy", 1, 10) / samples;
      mean_pressure += reading(simulation, "pressure") / samples;
    }
    EXPECT_NEAR(mean_energy, energy, energy_within) << density;
    EXPECT_NEAR(mean_pressure, pressure, pressure_within) << density;
  }
}

// In the canonical ensemble the temperature of N atoms in d dimensions has a variance of 2 T² / (d N).
TEST_P(LennardJones, TheThermostatGivesCanonicalFluctuations) {
  Simulation simulation(recipe_of("crystal-2d", {{"particles", "64"}, {"temperature", "1"}, {"damping_time", "0.05"}}),
                        options(true));
  simulation.advance(500);
  constexpr int samples = 2000;
  double mean = 0;
  double squares = 0;
  for (int k = 0; k < samples; ++k) {
    const double temperature = mean_reading(simulation, "temperature", 1, 10);
    mean += temperature / samples;
    squares += temperature * temperature / samples;
  }
  EXPECT_NEAR(mean, 1, 0.015);
  EXPECT_NEAR((squares - mean * mean) * 64, 1, 0.12);
}

// Yarnell and others, 1973, in Å.
TEST_P(LennardJones, ArgonHasYarnellsPeaks) {
  constexpr double sigma = 3.405;
  Simulation simulation(recipe_of("argon", {{"particles", "1000"}, {"structure", "verlet"}}), options(true));
  simulation.advance(1500);
  PairDistribution distribution(simulation.search(), 3.6);
  for (int k = 0; k < 120; ++k) {
    simulation.advance(10);
    distribution.count(simulation.search(), 1000);
    distribution.add(distribution.histogram().download());
  }
  for (const auto& [r, g, sign] : {std::tuple{3.67, 3.05, 1}, {5.18, 0.57, -1}, {6.89, 1.27, 1}, {10.14, 1.11, 1}}) {
    Index best = no_index;
    for (Index bin = 0; bin < PairDistribution::bins; ++bin) {
      if (std::abs(distribution.r(bin) * sigma - r) > 1) continue;
      if (best == no_index || sign * distribution.g(bin) > sign * distribution.g(best)) best = bin;
    }
    EXPECT_NEAR(distribution.r(best) * sigma, r, 0.04 * r);
    EXPECT_NEAR(distribution.g(best), g, 0.06 * g);
  }
}

TEST_P(LennardJones, HasExactlyTheParticlesDensityAndTemperatureAskedFor) {
  for (const char* scene : {"melt", "crystal-2d", "argon"}) {
    Simulation simulation(recipe_of(scene, {{"particles", "1237"}, {"density", "0.7"}, {"temperature", "2"}}),
                          options());
    EXPECT_EQ(simulation.particles().size(), 1237);
    EXPECT_NEAR(1237 / simulation.particles().box().volume(), 0.7, 1e-12);
    EXPECT_NEAR(reading(simulation, "temperature"), 2, 1e-5);
    EXPECT_LT(reading(simulation, "potential_energy"), 0);
  }
}

}  // namespace
}  // namespace cellglass
