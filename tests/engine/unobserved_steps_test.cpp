// A run of steps, whose kernels are fused, against the same steps taken one by one.
#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(RunsOfSteps);

struct ListChoice {
  const char *structure, *form;
};
constexpr ListChoice list_choices[] = {{"counting", "auto"}, {"verlet", "table"}, {"verlet", "masks"}};

Recipe with_list(Recipe recipe, ListChoice choice) {
  recipe.settings.set("structure", choice.structure);
  recipe.settings.set("list_form", choice.form);
  return recipe;
}

void expect_same_run(const Recipe& recipe, const DeviceOptions& options, int steps) {
  Simulation together(recipe, options);
  Simulation apart(recipe, options);
  together.advance(steps);
  for (int step = 0; step < steps; ++step) apart.advance(1);
  EXPECT_EQ(together.clock().step, steps);
  EXPECT_EQ(together.clock().time, apart.clock().time);
  const std::vector<Packed> found = together.particles().values_by_id<Packed>("velocity");
  const std::vector<Packed> expected = apart.particles().values_by_id<Packed>("velocity");
  for (std::size_t id = 0; id < found.size(); ++id)
    ASSERT_LT(length(found[id].vector - expected[id].vector), 5e-3) << id;
  const std::vector<Position> places = together.particles().values_by_id<Position>("position");
  const std::vector<Position> expected_places = apart.particles().values_by_id<Position>("position");
  for (std::size_t id = 0; id < found.size() && together.particles().box() == apart.particles().box(); ++id)
    ASSERT_LT(length(Space(apart.particles().box()).separation(places[id], expected_places[id])), 1e-3) << id;
  const Totals totals = apart.totals();
  EXPECT_NEAR(together.totals().potential, totals.potential, 1e-4 * std::abs(totals.potential));
  EXPECT_NEAR(static_cast<double>(together.totals().neighbours), static_cast<double>(totals.neighbours), 8);
  if (const auto* list = apart.search().as<Verlet>()) {
    const Verlet::State state = read(together.device(), together.search().as<Verlet>()->state());
    EXPECT_EQ(state.age, read(apart.device(), list->state()).age);
  }
}

TEST_P(RunsOfSteps, EndWhereSingleStepsDo) {
  for (const ListChoice& choice : list_choices) {
    for (const int steps : {3, 4, 47}) {
      SCOPED_TRACE(std::string(choice.structure) + ", " + choice.form + ", " + std::to_string(steps) + " steps");
      for (const char* scene : {"melt", "crystal-2d", "grains"})
        expect_same_run(with_list(recipe_of(scene, {{"particles", "864"}}), choice), options(), steps);
    }
  }
}

TEST_P(RunsOfSteps, LeaveNoTraceOfTheirFusingInTheStages) {
  Simulation simulation(recipe_of("melt", {{"particles", "500"}, {"structure", "verlet"}}), options());
  const Position* current = simulation.particles().positions().current;
  simulation.advance(30);
  EXPECT_EQ(simulation.particles().positions().current, current);
  EXPECT_EQ(std::ranges::count(simulation.stages(), StageRole::interact, &Stage::role), 1);
}

TEST_P(RunsOfSteps, GoOnThroughListsThatOverflowAndBoxesThatGrow) {
  for (const ListChoice& choice : list_choices) {
    SCOPED_TRACE(std::string(choice.structure) + ", " + choice.form);
    Simulation condensing(with_list(recipe_of("droplets", {{"particles", "500"}}), choice), options());
    condensing.advance(1500);
    EXPECT_EQ(condensing.clock().step, 1500);
    EXPECT_EQ(condensing.search().pairs(),
              found_pairs(device(), condensing.particles().box(), condensing.particles().points(), {.cutoff = 2.5}));
    const auto was_in_the_run = [](const auto& recovery) { return recovery.step > 2; };
    EXPECT_EQ(std::ranges::any_of(condensing.recoveries(), was_in_the_run), choice.structure == std::string("verlet"));

    Recipe boiling =
        with_list(recipe_of("melt", {{"particles", "108"}, {"temperature", "40"}, {"timestep", "0.002"}}), choice);
    boiling.box.boundaries = {Boundary::open, Boundary::open, Boundary::open};
    expect_same_run(boiling, options(), 40);
  }
}

TEST_P(RunsOfSteps, ReportABlowUpInTheStepWhereItHappensAndCanStillBeSearched) {
  for (const ListChoice& choice : list_choices) {
    SCOPED_TRACE(std::string(choice.structure) + ", " + choice.form);
    const Recipe recipe = recipe_of("melt", {{"particles", "500"}, {"timestep", "0.04"}, {"temperature", "2"}});
    const auto message_of = [&](int steps_at_once) -> std::string {
      Simulation simulation(with_list(recipe, choice), options());
      try {
        for (;;) simulation.advance(steps_at_once);
      } catch (const BlowUp& error) {
        simulation.set("timestep", 0.001);
        EXPECT_EQ(simulation.search().pairs(), found_pairs(device(), simulation.particles().box(),
                                                           simulation.particles().points(), {.cutoff = 2.5}));
        return error.what();
      }
    };
    EXPECT_EQ(message_of(100), message_of(1));
  }
}

TEST_P(RunsOfSteps, OfManyAtomsKeepTheirListAsMasksAndConserveEnergy) {
  if (!on_gpu()) GTEST_SKIP() << "only a GPU chooses masks";
  Simulation simulation(recipe_of("melt", {{"particles", "500000"}, {"structure", "verlet"}, {"shift", "true"}}),
                        options());
  EXPECT_TRUE(simulation.search().as<Verlet>()->has_masks());
  const auto energy = [&] { return (simulation.totals().kinetic + simulation.totals().potential) / 500'000; };
  simulation.advance(200);
  const double before = energy();
  simulation.advance(1000);
  EXPECT_NEAR(energy(), before, 2e-4);
  EXPECT_LE(simulation.device().allocator().bytes_in_use(), 210 * 500'000);
}

}  // namespace
}  // namespace cellglass
