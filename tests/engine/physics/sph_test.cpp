#include <algorithm>

#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Sph);

/// The water starts with no pressure at all, and has to find it under gravity.
void expect_hydrostatic(Recipe recipe, const DeviceOptions& options, double depth) {
  recipe.settings.set("gravity", 0.0);
  recipe.settings.set("viscosity", 0.5);
  Simulation simulation(recipe, options);
  simulation.set("gravity", 1);
  simulation.advance(500);

  // The sudden load leaves a sound wave ringing, so the pressure is averaged over several of its periods.
  const double g = 1 / simulation.particles().box().lengths.y;
  const double c = recipe.settings.get("sound_speed");
  std::array<double, 4> measured{};
  std::array<double, 4> expected{};
  for (int look = 0; look < 200; ++look) {
    simulation.advance(10);
    const std::vector<Vec3d> points = simulation.particles().points();
    const auto densities = simulation.particles().values_by_id<float>("density");
    for (std::size_t i = 0; i < points.size(); ++i) {
      const std::size_t quarter = std::min<std::size_t>(static_cast<std::size_t>(4 * points[i].y / depth), 3);
      measured[quarter] += c * c * std::max(densities[i] - 1, 0.0F);
      expected[quarter] += g * (depth - points[i].y);
    }
  }
  for (std::size_t quarter = 0; quarter < 4; ++quarter)
    EXPECT_NEAR(measured[quarter] / expected[quarter], 1, 0.05) << quarter;
}

TEST_P(Sph, SettlesToHydrostaticPressure) {
  Recipe recipe = recipe_of("dam-break-2d", {{"particles", "512"}});
  recipe.box = Box::with(Boundary::wall, {1, 3, 0});
  expect_hydrostatic(recipe, options(), 32);

  recipe = recipe_of("dam-break", {{"particles", "864"}});
  recipe.obstacles.clear();
  recipe.box = Box::with(Boundary::wall, {0.5, 3, 0.5});
  expect_hydrostatic(recipe, options(), 24);
}

/// A step in which sound crosses this share of the smoothing length.
void set_courant(Recipe& recipe, double courant) {
  recipe.settings.set("timestep", courant * recipe.settings.get("smoothing") / recipe.settings.get("sound_speed"));
}

std::ptrdiff_t passes_in_a_step(const Simulation& simulation) {
  return std::ranges::count(simulation.stages(), std::string_view("interact"),
                            [](const Stage& stage) { return stage.label.name; });
}

TEST_P(Sph, OnePassAndTwoGiveTheSameFlow) {
  Recipe recipe = recipe_of("dam-break-2d", {{"particles", "512"}});
  set_courant(recipe, 0.3999);
  Simulation one(recipe, options());
  set_courant(recipe, 0.4001);
  Simulation two(recipe, options());
  EXPECT_EQ(passes_in_a_step(one), 1);
  EXPECT_EQ(passes_in_a_step(two), 2);
  for (Simulation* simulation : {&one, &two}) simulation->advance(800);
  EXPECT_GT(reading(two, "front"), 2);
  for (const char* key : {"front", "kinetic_energy"})
    EXPECT_NEAR(reading(one, key) / reading(two, key), 1, 0.01) << key;
}

TEST_P(Sph, GainsNoEnergyWithoutViscosityAtEitherSchemesLongSteps) {
  for (const double courant : {0.3999, 0.8}) {
    Recipe recipe = recipe_of("dam-break-2d", {{"particles", "512"}, {"viscosity", "0"}});
    set_courant(recipe, courant);
    Simulation simulation(recipe, options());
    const auto energy = [&] {
      double heights = 0;
      for (const Vec3d& point : simulation.particles().points()) heights += point.y;
      return simulation.totals().kinetic + heights / simulation.particles().box().lengths.y;
    };
    const double at_first = energy();
    for (int look = 0; look < 20; ++look) {
      simulation.advance(250);
      ASSERT_LT(energy(), 1.01 * at_first) << courant << ' ' << look;
    }
  }
}

// Martin and Moyce, 1952, for a column twice as high as it is wide.
TEST_P(Sph, TheFrontKeepsPaceWithMartinAndMoyce) {
  Recipe flat = recipe_of("dam-break-2d", {{"particles", on_gpu() ? "12800" : "1152"}});
  flat.box.lengths.x = 10;
  Recipe solid = recipe_of("dam-break", {{"particles", on_gpu() ? "25600" : "2048"}});
  solid.obstacles.clear();
  solid.box.lengths = {10, 2.5, 0.25};
  for (const Recipe& recipe : {flat, solid}) {
    Simulation simulation(recipe, options());
    for (const auto& [time, front] : {std::pair{0.832, 1.217},
                                      {1.219, 1.474},
                                      {1.997, 2.292},
                                      {2.547, 2.995},
                                      {3.345, 4.134},
                                      {4.034, 4.944},
                                      {4.418, 5.881},
                                      {5.091, 6.980}}) {
      while (reading(simulation, "scaled_time") < time) simulation.advance(4);
      EXPECT_GT(reading(simulation, "front") / front, 0.95) << time << " in " << recipe.box.dimensions << "D";
      EXPECT_LT(reading(simulation, "front") / front, 1.25) << time << " in " << recipe.box.dimensions << "D";
    }
  }
}

}  // namespace
}  // namespace cellglass
