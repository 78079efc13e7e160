#include <algorithm>
#include <complex>
#include <numbers>

#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Grains);

Recipe weightless(Changes changes) {
  changes.emplace_back("gravity", "0");
  Recipe recipe = recipe_of("grains", changes);
  recipe.obstacles.clear();
  recipe.regions.clear();
  recipe.box = Box::with(Boundary::periodic, {1, 1, 1});
  return recipe;
}

/// Eight grains, of which six stand well away.
void place_pair(Simulation& simulation, Vec3d a, Vec3d b, Vec3 velocity) {
  std::vector<Vec3d> points{a, b};
  for (int k = 2; k < 8; ++k) points.push_back({2.0 * k, 15, 15});
  std::vector<Vec3> velocities{velocity, -velocity};
  velocities.resize(8);
  place(simulation, Box::with(Boundary::periodic, {20, 20, 20}), points, velocities);
}

TEST_P(Grains, AHeadOnCollisionGivesTheSetRestitution) {
  for (const double restitution : {0.1, 0.3, 0.5, 0.9, 1.0}) {
    for (const double gap : {1.5, 1.507, 1.513}) {  // so that contact starts at different points within a step
      Simulation simulation(weightless({{"particles", "8"}, {"restitution", std::to_string(restitution)}}), options());
      place_pair(simulation, {5, 5, 5}, {5 + gap, 5, 5}, {0.5F, 0, 0});
      simulation.advance(100);
      const auto after = simulation.particles().values_by_id<Packed>("velocity");
      EXPECT_NEAR(after[1].vector.x - after[0].vector.x, restitution, 0.002 * restitution);
    }
  }
}

// While equal spheres slide, friction's impulse is mu times the push, and it spins each at 5/2 of that over its radius.
TEST_P(Grains, AGlancingCollisionFollowsCoulombsLaw) {
  Simulation simulation(weightless({{"particles", "8"},
                                    {"size_spread", "0"},
                                    {"restitution", "1"},
                                    {"friction", "0.05"},
                                    {"timestep", "0.001"}}),
                        options());
  place_pair(simulation, {5, 5, 5}, {6.0001, 5, 5}, {0.5F, 0.5F, 0});
  simulation.advance(40);
  EXPECT_NEAR(simulation.particles().values_by_id<Packed>("spin")[0].vector.z, -2.5 * 0.05 * 1 / 0.5, 0.01);
}

TEST_P(Grains, ConserveMomentumThroughManyCollisions) {
  for (const Recipe& recipe : {weightless({{"particles", "1000"}}), flattened(weightless({{"particles", "900"}}))}) {
    Simulation simulation(recipe, options());
    simulation.touch({.action = Hand::Action::heat, .direction = {0, 0, 1}, .radius = 1000});
    const Totals before = simulation.totals();
    simulation.advance(500);
    const Totals after = simulation.totals();
    EXPECT_LT(after.kinetic, before.kinetic / 3);
    EXPECT_LT(length(after.momentum - before.momentum), 1e-6 * before.mass);
  }
}

// Every grain overlaps the 63 others, and each push has its opposite only if none of them is left out.
TEST_P(Grains, FeelEveryNeighbourInAHeap) {
  Simulation simulation(weightless({{"particles", "64"}, {"size_spread", "0"}}), options());
  std::vector<Vec3d> points = uniform_points(Box::with(Boundary::periodic, {0.5, 0.5, 0.5}), 64, 1);
  place(simulation, Box::with(Boundary::periodic, {20, 20, 20}), points, std::vector<Vec3>(64));
  Vec3 net;
  float pushes = 0;
  for (const Packed& force : simulation.particles().values_by_id<Packed>("force")) {
    net += force.vector;
    pushes += length(force.vector);
  }
  EXPECT_EQ(simulation.totals().neighbours, 64 * 63);
  EXPECT_LT(length(net), 1e-5 * pushes);
}

TEST_P(Grains, OfMixedSizesPushOnlyWhereTheyOverlap) {
  constexpr Index count = 1000;
  Simulation simulation(weightless({{"particles", "1000"}, {"size_spread", "0.5"}}), options());
  const Box box = Box::with(Boundary::periodic, {20, 20, 20});
  const std::vector<Vec3d> points = uniform_points(Box::with(Boundary::periodic, {16, 16, 16}), count, 1);
  place(simulation, box, points, std::vector<Vec3>(count));
  const auto spins = simulation.particles().values_by_id<Packed>("spin");
  const auto forces = simulation.particles().values_by_id<Packed>("force");
  for (Index a = 0; a < count; ++a) {
    Vec3d push;
    for (Index b = 0; b < count; ++b) {
      const Vec3d apart = points[a] - points[b];
      const double overlap = spins[a].scalar + spins[b].scalar - length(apart);
      const double reduced_mass = 8 / (std::pow(spins[a].scalar, -3) + std::pow(spins[b].scalar, -3));
      if (b != a && overlap > 0) push += apart * (reduced_mass * overlap / length(apart));
    }
    // The spring of a collision that lasts 16 steps of 0.02, with a restitution of a half.
    const double spring = std::norm(1.0 - std::polar(std::pow(0.5, 1.0 / 16), std::numbers::pi / 16)) / (0.02 * 0.02);
    ASSERT_LT(length(forces[a].vector.as<double>() - push * spring), 1e-3) << a;
  }
}

TEST_P(Grains, NeverLeakThroughAWallOrAnObstacle) {
  for (const Recipe& recipe :
       {recipe_of("hourglass", {{"particles", "900"}}), flattened(recipe_of("grains", {{"particles", "500"}}))}) {
    Simulation simulation(recipe, options());
    const Box box = simulation.particles().box();
    double closest = 1;
    for (int look = 0; look < 100; ++look) {
      if (look == 50) simulation.set("gravity_angle", 150);
      simulation.advance(50);
      for (const Vec3d& point : simulation.particles().points()) {
        for (int axis = 0; axis < box.dimensions; ++axis)
          closest = std::min({closest, point[axis], box.lengths[axis] - point[axis]});
        closest = std::min<double>(
            closest, simulation.layout().obstacles.shapes[0].nearest(point.as<float>(), box.dimensions).distance);
      }
    }
    EXPECT_GT(closest, 0.15) << "the smallest radius is 0.4";
    EXPECT_LT(closest, 0.4) << "nothing touched";
  }
}

}  // namespace
}  // namespace cellglass
