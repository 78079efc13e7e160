#include "engine/physics/mixture.hpp"

#include "engine/analysis/pair_counts.hpp"
#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Mixtures);

/// Each atom's share of the energy, and of the virial, in float64 from every pair.
std::array<std::vector<double>, 2> sums_over_pairs(Simulation& simulation) {
  const Settings& settings = simulation.recipe().settings;
  const Box& box = simulation.particles().box();
  const std::vector<Vec3d> points = simulation.particles().points();
  const std::vector<double> species = simulation.particles().column_by_id("species");
  std::array sums{std::vector<double>(points.size()), std::vector<double>(points.size())};
  for (const auto& [i, j] : true_pairs(box, points, 2.5)) {
    const auto of_pair = [&](const char* what) {
      return settings.get(pair_parameter(what, static_cast<int>(species[i]), static_cast<int>(species[j])));
    };
    const double r = image_distance(box, points[i], points[j]);
    if (r >= of_pair("cutoff")) continue;
    const double s = std::pow(of_pair("sigma") / r, 6);
    const double at_cutoff = std::pow(of_pair("sigma") / of_pair("cutoff"), 6);
    for (const ParticleId id : {i, j}) {
      sums[0][id] += 2 * of_pair("epsilon") * (s * s - s - at_cutoff * at_cutoff + at_cutoff);
      sums[1][id] += 12 * of_pair("epsilon") * (2 * s * s - s);
    }
  }
  return sums;
}

TEST_P(Mixtures, HaveTheEnergiesAndVirialsOfTheirTable) {
  for (const char* species : {"2", "4"}) {
    Simulation simulation(recipe_of("glass", {{"particles", "256"},
                                              {"species", species},
                                              {"epsilon_cd", "0.3"},
                                              {"sigma_bd", "0.9"},
                                              {"cutoff_ac", "1.7"},
                                              {"density", "1.1"}}),
                          options());
    simulation.advance(15);
    const auto [energies, virials] = sums_over_pairs(simulation);
    for (const auto& [structure, kernels] : {std::pair{0, 0}, {0, 1}, {5, 0}, {5, 1}, {3, 0}}) {
      simulation.set("structure", structure);
      simulation.set("kernels", kernels);
      EXPECT_THAT(simulation.particles().column_by_id("potential"),
                  testing::Pointwise(testing::DoubleNear(1e-3), energies));
      EXPECT_THAT(simulation.particles().column_by_id("virial"),
                  testing::Pointwise(testing::DoubleNear(0.06), virials));
    }
  }
}

TEST_P(Mixtures, OfAlikeSpeciesReadAsOneSpeciesDoes) {
  const Changes state{
      {"particles", "256"}, {"density", "0.8"}, {"temperature", "0"}, {"tail_correction", "true"}, {"shift", "false"}};
  Simulation one(recipe_of("melt", state), options());
  Simulation two(scene_with(scene_of(default_recipe("mixture")), state).recipe, options());
  EXPECT_EQ(two.particles().data()->species_counts(), (std::vector<std::uint64_t>{205, 51}));
  for (const char* key : {"potential_energy", "pressure"})
    EXPECT_NEAR(reading(two, key), reading(one, key), 1e-4) << key;
  EXPECT_THAT([&] { Simulation(recipe_of("glass", {{"species", "3"}, {"share_c", "0.9"}}), options()); },
              refused_with("more than 1"));
}

TEST_P(Mixtures, ConservesEnergyWithNoThermostat) {
  Simulation simulation(recipe_of("glass", {{"particles", "500"}, {"timestep", "0.002"}}), options());
  simulation.advance(1000);
  simulation.set("thermostat", 0);
  const double before = mean_reading(simulation, "total_energy", 20, 10);
  simulation.advance(1000);
  EXPECT_NEAR(mean_reading(simulation, "total_energy", 20, 10), before, 5e-4);
}

TEST_P(Mixtures, DemixAndTheirOrderRises) {
  Simulation simulation(recipe_of("demixing", {{"particles", "864"}}), options());
  const auto share_unlike = [&] {
    return static_cast<double>(count_pairs(simulation.search(), 1).at("A-B")[0]) * 2 /
           static_cast<double>(simulation.totals().neighbours);
  };
  EXPECT_NEAR(share_unlike(), 0.5, 0.02);
  simulation.advance(2500);
  EXPECT_LT(share_unlike(), 0.33);
}

}  // namespace
}  // namespace cellglass
