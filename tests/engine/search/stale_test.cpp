// A search that no longer matches its particles gives the right pairs or throws, and never wrong ones.
#include "engine/space/load_points.hpp"
#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(StaleSearches);

Box small_cube() { return Box::with(Boundary::periodic, {9, 9, 9}); }

TEST_P(StaleSearches, ASecondSearchNeverSpoilsTheFirstSilently) {
  const std::vector<Vec3d> points = uniform_points(small_cube(), 400, 1);
  const std::vector<Pair> truth = true_pairs(small_cube(), points, 1.3);
  for (const std::string& first : structure_names()) {
    for (const std::string& second : structure_names()) {
      Particles particles(device(), small_cube(), points);
      Search near(particles, {.cutoff = 1.3, .structure = first});
      Search far(particles, {.cutoff = 2.9, .structure = second});
      near.build();
      far.build();
      if (first == "brute") {
        EXPECT_EQ(near.pairs(), truth) << second;
      } else {
        EXPECT_THAT([&] { return near.pairs(); }, refused_with<Error>("another search")) << first << ", " << second;
      }
      near.build();
      EXPECT_EQ(near.pairs(), truth) << first << ", " << second;
    }
  }
}

TEST_P(StaleSearches, SearchesThatLeaveTheOrderAloneShareParticlesUntilThoseMove) {
  const std::vector<Vec3d> points = uniform_points(small_cube(), 400, 2);
  Particles particles(device(), small_cube(), points);
  Search near(particles, {.cutoff = 1.3, .reorder = false});
  Search far(particles, {.cutoff = 2.9, .structure = "sorted", .reorder = false});
  near.build();
  far.build();
  EXPECT_EQ(near.pairs(), true_pairs(small_cube(), points, 1.3));
  EXPECT_EQ(far.pairs(), true_pairs(small_cube(), points, 2.9));

  const Buffer<float> moved(device(), "points", std::vector<float>(3 * points.size(), 1));
  load_points(particles, moved.data(), 3);
  far.build();
  EXPECT_THAT([&] { return near.pairs(); }, refused_with<Error>("build it again"));
}

TEST_P(StaleSearches, ALoopBeforeTheBuildThrows) {
  for (const std::string& structure : structure_names()) {
    Particles particles(device(), small_cube(), 50);
    const Search search(particles, {.cutoff = 1, .structure = structure});
    EXPECT_THAT([&] { search.count_neighbours(); }, refused_with<Error>("call build()")) << structure;
    EXPECT_THAT([&] { search.with_neighbours_within(2, [](auto /*neighbours*/) {}); }, refused_with<Error>("build()"));
  }
}

TEST_P(StaleSearches, AShuffleOrAChangeOfKernelsNeedsAnotherBuild) {
  const std::vector<Vec3d> points = uniform_points(small_cube(), 400, 3);
  Particles particles(device(), small_cube(), points);
  Search search(particles, {.cutoff = 1.3, .structure = "verlet"});
  search.build();
  particles.shuffle(1);
  EXPECT_FALSE(search.is_built());
  search.build();
  search.use(Kernels::plain);
  EXPECT_FALSE(search.is_built());
  search.build();
  EXPECT_EQ(search.pairs(), true_pairs(small_cube(), points, 1.3));
}

TEST_P(StaleSearches, ABuildFollowsABoxThatHasShrunk) {
  for (const std::string& structure : structure_names()) {
    Particles particles(device(), small_cube(), uniform_points(small_cube(), 400, 4));
    Search search(particles, {.cutoff = 1, .structure = structure});
    search.build();
    particles.rescale(small_cube().scaled(0.5));
    EXPECT_EQ(search.is_built(), structure == "brute");
    search.build();
    EXPECT_EQ(search.pairs(), true_pairs(particles.box(), particles.points(), 1)) << structure;
  }
}

TEST_P(StaleSearches, ASimulationRefusesToGoOnAfterAnotherSearchHasReorderedIt) {
  Simulation simulation(recipe_of("melt", {{"particles", "500"}}), options());
  Search(simulation.particles(), {.cutoff = 1}).build();
  EXPECT_THAT([&] { simulation.advance(1); }, refused_with<Error>("another search"));
}

}  // namespace
}  // namespace cellglass
