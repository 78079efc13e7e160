#include <algorithm>

#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Flock);

TEST_P(Flock, OrderRisesAsNoiseFalls) {
  Recipe solid = recipe_of("flock", {{"particles", "512"}, {"homing", "0"}});
  solid.regions.clear();
  solid.box = Box::with(Boundary::periodic, {1, 1, 1});
  for (Recipe recipe : {solid, flattened(solid)}) {
    std::vector<double> orders;
    for (const double noise : {1.5, 0.5, 0.35, 0.05}) {
      recipe.settings.set("noise", noise);
      Simulation simulation(recipe, options(true));
      simulation.advance(1000);
      orders.push_back(mean_reading(simulation, "order", 30, 10));
    }
    EXPECT_TRUE(std::ranges::is_sorted(orders)) << testing::PrintToString(orders);
    EXPECT_LT(orders.front(), 0.15);
    EXPECT_GT(orders.back(), 0.9);
  }
}

TEST_P(Flock, TheOpenBoxFollowsBirdsThatLeaveIt) {
  Simulation simulation(recipe_of("flock", {{"particles", "300"}, {"homing", "0"}}), options());
  const Box start = simulation.particles().box();
  for (int look = 0; look < 30; ++look) {
    const std::vector<Vec3d> before = simulation.particles().points();
    simulation.advance(50);
    const std::vector<Vec3d> after = simulation.particles().points();
    for (std::size_t i = 0; i < after.size(); ++i) ASSERT_LE(length(after[i] - before[i]), 5.001);
  }
  EXPECT_EQ(simulation.clock().step, 1500);
  EXPECT_NE(simulation.particles().box(), start);
}

}  // namespace
}  // namespace cellglass
