#include "engine/io/checkpoint.hpp"
#include "engine/rewind.hpp"
#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Simulations);

std::uint64_t hash_after(const Recipe& recipe, const DeviceOptions& options, int steps) {
  Simulation simulation(recipe, options);
  simulation.advance(steps);
  return simulation.state_hash();
}

/// One small recipe for each model in each number of dimensions.
std::vector<Recipe> every_model(const Changes& changes = {}) {
  std::vector<Recipe> recipes;
  for (const char* scene : {"argon", "grains", "dam-break", "flock"}) {
    recipes.push_back(scene_with(scene_with(load_scene(scene), {{"particles", "400"}}), changes).recipe);
    if (recipes.back().model == "grains") recipes.back().settings.set("gravity", 10);
    recipes.push_back(flattened(recipes.back()));
  }
  return recipes;
}

TEST_P(Simulations, AStepIsAListOfNamedStages) {
  const auto stages_with = [&](const char* kernels) {
    const Simulation simulation(recipe_of("melt", {{"particles", "500"}, {"kernels", kernels}}), options());
    std::vector<std::string> names;
    for (const Stage& stage : simulation.stages()) names.emplace_back(stage.label.name);
    return names;
  };
  EXPECT_THAT(stages_with("plain"),
              testing::ElementsAre("move", "zero", "count", "scan", "fill", "reorder", "interact", "clock"));
  EXPECT_THAT(stages_with("tuned"), testing::ElementsAre("move", "count", "scan", "scatter", "interact", "clock"));
}

TEST_P(Simulations, EveryModelMovesAlikeOnEveryStructure) {
  for (Recipe recipe : every_model()) {
    std::vector<Vec3d> expected;
    for (const std::string& structure : structure_names()) {
      recipe.settings.set("structure", structure);
      Simulation simulation(recipe, options());
      simulation.advance(60);
      const std::vector<Vec3d> points = simulation.particles().points();
      if (expected.empty()) expected = points;
      for (std::size_t i = 0; i < points.size(); ++i) {
        ASSERT_LT(image_distance(simulation.particles().box(), points[i], expected[i]), 2e-3)
            << recipe.model << ' ' << structure;
      }
    }
  }
}

TEST_P(Simulations, DeterministicRunsRepeatWhateverTheThreads) {
  for (const std::string& structure : structure_names()) {
    for (const Recipe& recipe : every_model({{"structure", structure}})) {
      DeviceOptions device = options(true);
      device.threads = 1;
      const std::uint64_t hash = hash_after(recipe, device, 40);
      device.threads = 2;
      EXPECT_EQ(hash_after(recipe, device, 40), hash) << recipe.model << ' ' << structure;
    }
  }
  EXPECT_NE(hash_after(recipe_of("melt", {{"particles", "500"}, {"seed", "2"}}), options(true), 1),
            hash_after(recipe_of("melt", {{"particles", "500"}, {"seed", "3"}}), options(true), 1));
}

TEST_P(Simulations, ARunResumedFromACheckpointEqualsTheUnbrokenOne) {
  const Scratch scratch;
  for (const std::string& structure : structure_names()) {
    for (const Recipe& recipe : every_model({{"structure", structure}})) {
      Simulation unbroken(recipe, options(true));
      unbroken.advance(77);
      write_checkpoint(scratch / "state", {.recipe = recipe}, unbroken.save(), Overwrite::allow);
      unbroken.advance(40);

      const Scene saved = load_scene(scratch / "state");
      Simulation resumed(saved.recipe, options(true));
      resumed.restore(*saved.state);
      resumed.advance(40);
      EXPECT_EQ(resumed.state_hash(), unbroken.state_hash()) << recipe.model << ' ' << structure;
      EXPECT_EQ(resumed.clock().step, 117);
    }
  }
}

// The crystal has the same few atoms in every cell, so the slots overflow as it melts.
TEST_P(Simulations, AStepThatOverflowsIsRedoneWithNothingLost) {
  const Changes hot{{"particles", "2048"}, {"temperature", "4"}};
  Simulation slots(
      scene_with(scene_with(load_scene("melt"), hot), {{"structure", "slots"}, {"cell_size", "0.66"}}).recipe,
      options(true));
  slots.queue(150);
  slots.finish();
  EXPECT_GT(slots.recoveries().back().step, 0);
  EXPECT_EQ(slots.clock().step, 150);
  EXPECT_EQ(
      slots.state_hash(),
      hash_after(scene_with(scene_with(load_scene("melt"), hot), {{"cell_size", "0.66"}}).recipe, options(true), 150));
}

TEST_P(Simulations, SteppingOneKernelAtATimeEqualsRunningFreely) {
  for (const std::string& structure : structure_names()) {
    const Recipe recipe =
        recipe_of("melt", {{"particles", "500"}, {"structure", structure}, {"temperature", "5"}, {"ranks", "3"}});
    Simulation stepped(recipe, options(true));
    for (int step = 0; step < 30; ++step) {
      do {
        stepped.advance_stage();
      } while (stepped.next_stage() != 0);
    }
    EXPECT_EQ(stepped.state_hash(), hash_after(recipe, options(true), 30)) << structure;
  }
}

TEST_P(Simulations, TimedStepsEqualReplayedOnes) {
  const Recipe recipe = recipe_of("argon", {{"particles", "500"}});
  Simulation timed(recipe, options(true));
  timed.device().timings().enable(true);
  timed.advance(20);
  EXPECT_EQ(timed.state_hash(), hash_after(recipe, options(true), 20));
}

TEST_P(Simulations, SwitchingStructureWhileRunningKeepsThePhysics) {
  Simulation simulation(recipe_of("melt", {{"particles", "864"}}), options());
  for (const double shuffle : {0.0, 1.0}) {
    for (std::size_t structure = 0; structure <= structure_names().size(); ++structure) {
      simulation.advance(10);
      const std::uint64_t hash = simulation.state_hash();
      const double energy = reading(simulation, "total_energy");
      simulation.set("shuffle", shuffle);
      simulation.set("structure", static_cast<double>(structure));
      EXPECT_EQ(simulation.state_hash(), hash);
      EXPECT_NEAR(reading(simulation, "total_energy"), energy, 1e-5);
    }
  }
}

TEST_P(Simulations, ParametersChangeWhileItRunsAndABadOneChangesNothing) {
  Simulation simulation(recipe_of("melt", {{"particles", "500"}}), options());
  simulation.advance(10);
  simulation.set("density", 0.5);
  simulation.set("temperature", 3);
  EXPECT_NEAR(simulation.particles().box().volume(), 1000, 1e-9);
  EXPECT_NEAR(reading(simulation, "temperature"), 3, 1e-5);
  const std::uint64_t hash = simulation.state_hash();
  EXPECT_THAT([&] { simulation.set("cutoff", 5.1); }, refused_with("the largest allowed is 5"));
  EXPECT_EQ(simulation.recipe().settings.get("cutoff"), 2.5);
  EXPECT_EQ(simulation.state_hash(), hash);
  simulation.advance(10);
  EXPECT_EQ(simulation.clock().step, 20);
}

TEST_P(Simulations, ABlowUpIsReportedAndCanBeRewound) {
  Simulation simulation(recipe_of("melt", {{"particles", "500"}}), options());
  Rewind rewind(simulation, 100'000);
  EXPECT_EQ(rewind.capacity(), 100'000 / (500 * 32 + 16));
  for (int k = 0; k < 9; ++k) {
    simulation.advance(5);
    rewind.remember();
  }
  const std::uint64_t good = simulation.state_hash();
  simulation.set("timestep", 0.08);
  EXPECT_THAT([&] { simulation.advance(1000); }, refused_with<BlowUp>("The time step, 0.08, is too long"));

  rewind.go_to(rewind.size() - 1);
  EXPECT_EQ(simulation.state_hash(), good);
  EXPECT_EQ(simulation.recipe().settings.get("timestep"), 0.005);
  rewind.go_to(0);
  simulation.advance(10);
  EXPECT_EQ(simulation.clock().step, 30);
}

TEST_P(Simulations, TooManyParticlesAreRefusedWithTheNumberThatWouldFit) {
  EXPECT_THAT(
      [&] { return Simulation(recipe_of("grains", {{"particles", "500000000"}}), options(), 10'000).state_hash(); },
      refused_with<CapacityError>("do not fit in memory"));
}

TEST_P(Simulations, NoParticlesOrOneGiveFiniteReadings) {
  for (const char* count : {"0", "1"}) {
    for (const Recipe& recipe : every_model({{"particles", count}})) {
      Simulation simulation(recipe, options());
      simulation.advance(5);
      EXPECT_EQ(simulation.totals().neighbours, 0);
      for (const Reading& one : simulation.readings()) EXPECT_TRUE(std::isfinite(one.value)) << one.key;
    }
  }
}

TEST_P(Simulations, TheHandStirsDragsHeatsAndCools) {
  Simulation simulation(recipe_of("melt", {{"particles", "864"}}), options());
  Hand hand{.point = {5, 5, 5}, .direction = {0, 0, 1}, .radius = 4, .pull = {1, 0, 0}};
  const auto after = [&](Hand::Action action) {
    hand.action = action;
    for (int k = 0; k < 20; ++k) simulation.touch(hand);
    return simulation.totals();
  };
  const double start = simulation.totals().kinetic;
  EXPECT_LT(after(Hand::Action::cool).kinetic, 0.7 * start);
  EXPECT_GT(after(Hand::Action::heat).kinetic, start);
  EXPECT_GT(after(Hand::Action::drag).momentum.x, 500);
  after(Hand::Action::stir);
  const auto velocities = simulation.particles().values_by_id<Packed>("velocity");
  const auto points = simulation.particles().points();
  double swirl = 0;
  for (std::size_t i = 0; i < points.size(); ++i)
    swirl += cross(points[i] - hand.point, velocities[i].vector.as<double>()).z;
  EXPECT_GT(std::abs(swirl), 1500);
}

TEST_P(Simulations, RestoreByNameDefaultingWhatIsMissingAndRecomputingWhatIsDerived) {
  const Recipe recipe = recipe_of("grains", {{"particles", "300"}});
  Simulation saved(recipe, options(true));
  saved.advance(400);
  State state = saved.save();
  std::ranges::reverse(state.attributes);
  Simulation reordered(recipe, options(true));
  reordered.restore(state);
  for (Simulation* simulation : {&saved, &reordered}) simulation->advance(20);
  EXPECT_EQ(reordered.state_hash(), saved.state_hash());

  std::erase_if(state.attributes, [](const State::Attribute& attribute) { return attribute.name == "spin"; });
  Simulation spinless(recipe, options(true));
  const std::vector<double> radii = spinless.particles().column_by_id("radius");
  spinless.restore(state);
  EXPECT_EQ(spinless.particles().column_by_id("radius"), radii);
  EXPECT_THAT(spinless.particles().column_by_id("spin"), testing::Each(0));

  Simulation melt(recipe_of("melt", {{"particles", "500"}}), options());
  melt.advance(50);
  State without_forces = melt.save();
  std::erase_if(without_forces.attributes,
                [](const auto& attribute) { return attribute.name == "force" || attribute.name == "virial"; });
  Simulation recomputed(melt.recipe(), options());
  recomputed.restore(without_forces);
  EXPECT_NEAR(reading(recomputed, "pressure"), reading(melt, "pressure"), 1e-4);

  EXPECT_THAT([&] { melt.restore(state); }, refused_with("of the model 'grains'"));
  without_forces.attributes.push_back({"charge", {}});
  EXPECT_THAT([&] { melt.restore(without_forces); }, refused_with("no attribute 'charge'"));
}

TEST_P(Simulations, OfferEachModelsColumnsAndEstimateMemoryFromThem) {
  EXPECT_THAT(load_scene("dam-break").display.at("colour_by").choices, testing::Contains("density"));
  EXPECT_THAT(load_scene("melt").display.at("colour_by").choices, testing::Not(testing::Contains("density")));
  // Positions and velocities twice, a force, a virial and a tally.
  EXPECT_EQ(ModelProbe(load_scene("melt").recipe).attribute_bytes(), 2 * 16 + 2 * 16 + 16 + 4 + 8);
}

}  // namespace
}  // namespace cellglass
