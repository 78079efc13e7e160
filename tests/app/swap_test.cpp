// A student's kernel in the running scene: right ones change nothing, and wrong ones are found and do no harm.
#include "tests/app/census.hpp"
#include "tests/app/student.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Swapping);

constexpr const char* atomic_count = "atomicAdd(&counts[keys[i]], 1);";

Scene scene_to_swap_into(const char* name = "melt", const char* particles = "256") {
  return scene_with(load_scene(name),
                    {{"particles", particles}, {"structure", "counting"}, {"kernels", "plain"}, {"temperature", "3"}});
}

/// After a few steps with this kernel in place. The particles must be just where the engine's own kernels put them.
struct Swapped : Session {
  Swapped(const Scene& scene, const DeviceOptions& options, const std::string& exercise, const std::string& source,
          std::uint64_t steps = 3)
      : Session(scene, Machine(options)) {
    apply(command::Advance{5});
    apply(command::SwapKernel{exercise, source});
    apply(command::Advance{steps});
    observe({});
    Simulation untouched(scene.recipe, options);
    untouched.advance(5 + steps);
    EXPECT_EQ(state_hash(), untouched.state_hash()) << exercise;
  }
  const SwapReport& report() const { return snapshot().swap.value(); }
};

TEST_P(Swapping, EveryReferenceTakesItsStagesPlaceAndChangesNothing) {
  for (const char* exercise : {"count", "warp-aggregation", "grid-scan", "fill", "histogram", "neighbours"}) {
    const Swapped session(scene_to_swap_into(), options(true), exercise, solution_with(exercise), 2);
    EXPECT_EQ(session.report().steps, 2) << exercise;
    EXPECT_EQ(session.report().wrong_steps, 0) << exercise << ": " << session.report().damage.sentence;
    EXPECT_EQ(session.report().step, session.snapshot().seen.clock.step);
  }
}

TEST_P(Swapping, TheStepGoesOnFromTheStudentsResult) {
  // Filling each row from its end is right too, and leaves the particles in the opposite order.
  const auto order_after = [&](const std::string& source) {
    Session session(scene_to_swap_into(), Machine(options()));
    session.apply(command::SwapKernel{"fill", source});
    session.apply(command::Advance{1});
    return Census(session.simulation().search());
  };
  const Census forwards = order_after(solution_with("fill"));
  const Census backwards = order_after(solution_with("fill", "offsets[key] + rank", "offsets[key + 1] - 1 - rank"));
  const std::size_t row = forwards.members[0].size();
  ASSERT_GT(row, 1);
  EXPECT_NE(forwards.ids, backwards.ids);
  if (!on_gpu()) {
    EXPECT_EQ(forwards.ids[0], backwards.ids[row - 1]);
  }
}

TEST_P(Swapping, ARacyCountShowsJustTheParticlesThatItLost) {
  const Scene scene = scene_to_swap_into("crystal-2d", "600");
  Swapped session(scene, options(true), "count", solution_with("count", atomic_count, "counts[keys[i]]++;"));
  // Warps are interpreted one after another, and each adds just one to each cell that it holds.
  session.apply(command::RunThroughKernel{"count"});
  session.publish();
  const Census census(session.simulation().search(), true);
  std::set<std::pair<Index, Index>> kept;
  for (Index i = 0; i < census.size(); ++i) kept.emplace(i / 32, census.key(census.cell_of(i)));
  const Damage& damage = session.report().damage;
  EXPECT_EQ(damage.count, census.size() - kept.size());
  EXPECT_EQ(damage.particles.size(), damage.count);
  EXPECT_EQ(session.report().findings.at(0).kind, lab::Finding::Kind::race);
}

TEST_P(Swapping, AScanThatForgetsItsTotalsOverlapsRows) {
  const Swapped session(scene_to_swap_into("crystal-2d", "2400"), options(true), "grid-scan",
                        solution_with("grid-scan", "offsets[i] += totals[blockIdx.x]", "offsets[i] += 0"), 1);
  const Census census(session.simulation().search());
  EXPECT_EQ(session.report().damage.count, census.members.size() - 128) << "all but the first block's cells";
  EXPECT_GT(session.report().damage.cells.size(), census.members.size() - 128) << "which they overlap";
}

TEST_P(Swapping, ALoopThatStopsShortShowsTheNeighboursThatItMissed) {
  const Swapped session(scene_to_swap_into("crystal-2d", "600"), options(true), "neighbours",
                        solution_with("neighbours", "y <= min(cy + 1, side - 1)", "y <= cy"), 1);
  const Damage& damage = session.report().damage;
  ASSERT_FALSE(damage.links.empty());
  for (const auto& [from, to] : damage.links) {
    EXPECT_GT(to.y, from.y);
    EXPECT_LT(length(to - from), 2.5);
  }
  EXPECT_EQ(damage.particles.size(), damage.count);
}

TEST_P(Swapping, NoKernelCanHarmOrHangTheScene) {
  const Swapped wild(scene_to_swap_into(), options(true), "fill", solution_with("fill", "= i;", "= i * 100000;"));
  EXPECT_EQ(wild.report().damage.count, 255) << "particle 0 is still in its place";
  const Swapped stray(scene_to_swap_into(), options(true), "histogram",
                      solution_with("histogram", "&counts[b]", "&counts[b + 64]"));
  EXPECT_EQ(stray.report().findings.at(0).kind, lab::Finding::Kind::out_of_bounds);
  const Swapped endless(scene_to_swap_into(), options(true), "count",
                        solution_with("count", atomic_count, std::string("while (n > 0) ") + atomic_count));
  EXPECT_EQ(endless.report().steps, 1);
  EXPECT_THAT(endless.report().stopped, testing::HasSubstr("did not finish"));
}

TEST_P(Swapping, ItSurvivesARestartAndSaysWhyItCannotGoOn) {
  Swapped session(scene_to_swap_into(), options(true), "count", solution_with("count"), 1);
  session.apply(command::Set{"particles", 500});
  session.apply(command::Advance{1});
  session.publish();
  EXPECT_EQ(session.report().steps, 2);
  Settings settings = session.present_scene().recipe.settings;
  settings.set("structure", "slots");
  session.apply(command::Set{"structure", settings.get("structure")});
  session.publish();
  EXPECT_THAT(session.report().stopped, testing::HasSubstr("'counting'"));
  EXPECT_THAT([&] { session.apply(command::SwapKernel{"move", ""}); }, refused_with("no stage of a step"));
  EXPECT_THAT([&] { session.apply(command::SwapKernel{"neighbours", "int"}); }, refused_with("does not compile"));
}

TEST_P(Swapping, ALargeSceneRunsNativelyOrIsRefused) {
  const Scene scene = scene_to_swap_into("melt", "32000");
  if (!on_gpu()) {
    Session session(scene, Machine(options()));
    EXPECT_THAT([&] { session.apply(command::SwapKernel{"count", solution_with("count")}); },
                refused_with("can take 20,000"));
    return;
  }
  for (const char* exercise : {"count", "grid-scan", "fill", "histogram", "neighbours"}) {
    const Swapped session(scene, options(true), exercise, solution_with(exercise), 1);
    EXPECT_TRUE(session.report().is_native);
    EXPECT_EQ(session.report().wrong_steps, 0)
        << exercise << session.report().stopped << session.report().damage.sentence;
    EXPECT_GT(std::min(session.report().time, session.report().reference_time), 0);
  }
  const Swapped racy(scene, options(true), "count", solution_with("count", atomic_count, "counts[keys[i]]++;"), 1);
  EXPECT_GT(racy.report().damage.count, 16000);
}

TEST_P(Swapping, AStudentTypesARaceSeesItAndMendsItInTheScene) {
  NEEDS_GL();
  const Scratch scratch;
  const Path file = scratch.write("mine.cu", solution_with("count", std::string(atomic_count) + "\n}\n", ""));
  Student app(scene_with(scene_to_swap_into("crystal-2d", "600"), {{"structure", "slots"}}), options());
  app.viewer.apply(command::OpenPath{file});
  app.settle();
  const BenchStatus& bench = app.state.bench.value();
  EXPECT_EQ(bench.result->marking.findings.at(0).kind, lab::Finding::Kind::compile_error);

  app.click(app.point_in("editor", {0.6F, 0.8F}));
  app.key(ImGuiKey_End, true);
  app.type("  counts[keys[i]]++;");
  app.key(ImGuiKey_Enter);
  app.type("}");
  app.key(ImGuiKey_Escape);
  app.settle();
  EXPECT_THAT(read_file(file, 1 << 20), testing::EndsWith("  counts[keys[i]]++;\n  }"))
      << "indented, and kept by Escape";
  app.press("See the race");
  const RaceStory& race = bench.result->race.value();
  ASSERT_EQ(race.turns.size(), 4);
  EXPECT_THAT((Words{race.turns[0].value, race.turns[1].value, race.turns[2].value, race.turns[3].value}),
              testing::ElementsAre("0", "0", "1", "1"));

  for (const char* place : {"title swap", "Swap", "show_bug"}) app.press(place);
  EXPECT_EQ(app.snapshot.swap.value().wrong_steps, 1);
  EXPECT_NE(app.snapshot.swap->damage.count, 0);

  scratch.write("mine.cu", solution_with("count"));
  ASSERT_TRUE(eventually([&] {
    app.frames(1);
    return app.snapshot.swap->steps == 1 && app.snapshot.swap->wrong_steps == 0;
  }));
  EXPECT_TRUE(bench.result->marking.passed);
  EXPECT_TRUE(app.state.progress.exercises.contains("count"));
  app.press("Undo");
  EXPECT_THAT(read_file(file, 1 << 20), testing::HasSubstr("counts[keys[i]]++;")) << "an outside edit can be undone";
}

TEST(Workbenches, NeverLoseText) {
  const Scratch scratch;
  const std::string head = "// cellglass exercise: move\n";
  const Path file = scratch.write("a b.cu", "\xEF\xBB\xBF// cellglass exercise: move\r\n// caf\xC3\xA9\r\n");
  Workbench bench(file);
  EXPECT_EQ(bench.status().text, head + "// café\n");

  bench.edit(head + "// typed here\n");
  scratch.write("a b.cu", head + "// saved elsewhere\n");
  bench.keep_text();
  EXPECT_EQ(read_file(file, 999), head + "// saved elsewhere\n");
  EXPECT_EQ(read_file(scratch / "a b-kept-001.cu", 999), head + "// typed here\n");
  EXPECT_THAT(bench.take_news().value_or(""), testing::HasSubstr("a b-kept-001.cu"));

  remove(file);
  create_directory(file);
  bench.edit(head + "// nowhere to go\n");
  EXPECT_THROW(bench.keep_text(), Error);
  remove(file);
  bench.keep_text();
  EXPECT_EQ(read_file(file, 999), head + "// nowhere to go\n");
  EXPECT_THAT([&] { return Workbench(scratch.write("b.cu", "int x;")); }, refused_with("does not name its exercise"));
}

}  // namespace
}  // namespace cellglass
