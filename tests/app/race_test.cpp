#include "app/jobs/race_report.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(RaceReports);

RaceEntry row_costing(const char* structure, RaceTime query, bool tied = false, Kernels kernels = Kernels::plain) {
  return {.structure = structure,
          .query = query,
          .verified = true,
          .build_kernels = kernels,
          .query_kernels = kernels,
          .cell_width = 1.1,
          .tied = tied};
}

TEST(RaceVerdicts, CallAGapNoiseIfTheRangesOverlapOrItIsUnderFivePerCent) {
  const RaceEntry leader = row_costing("counting", {100, 99, 101});
  EXPECT_TRUE(within_noise(leader, row_costing("slots", {130, 101, 140}), 1));
  EXPECT_TRUE(within_noise(leader, row_costing("slots", {104, 104, 104}), 1));
  EXPECT_FALSE(within_noise(leader, row_costing("slots", {110, 102, 140}), 1));
}

TEST(RaceVerdicts, GiveTheLeadLikeForLikeAndNameNoWinnerOfATie) {
  using testing::HasSubstr;
  RaceReport result{.rows = {row_costing("counting", {100}, false, Kernels::tuned), row_costing("slots", {270})},
                    .plain_rows = {row_costing("counting", {225}), row_costing("slots", {270})}};
  EXPECT_THAT(race_verdict(result), HasSubstr("counting (tuned) wins, 2.70 times as fast as slots"));
  EXPECT_THAT(race_verdict(result), HasSubstr("plain kernels for all, counting wins, 1.20 times"));
  EXPECT_EQ(race_table(result).size(), 4);

  result = {.rows = {row_costing("counting", {100}, true), row_costing("slots", {101}, true)}};
  EXPECT_THAT(race_verdict(result), HasSubstr("counting and slots are tied"));
  EXPECT_THAT(race_verdict(result), testing::Not(HasSubstr("wins")));
}

TEST_P(RaceReports, AreOfAMeltThatHasLeftItsLattice) {
  const auto result = json_from(Words{"race", "melt", "--set", "particles=108", "--deterministic"} + on(GetParam()));
  EXPECT_EQ(result["step"], usual_warm_up);
  EXPECT_EQ(result["winner"].is_null(), !result["tied"].empty());
  for (const auto& row : result["rows"]) {
    EXPECT_NE(row["pairs"], 108 * 27) << "the lattice has 54 neighbours within 2.5";
    const bool has_tuned = row["structure"] == "counting" || row["structure"] == "verlet";
    EXPECT_EQ(row["kernels"], has_tuned ? "plain build, tuned query" : "plain");
  }
  ASSERT_EQ(result["plain_rows"].size(), 8);
  for (const auto& row : result["plain_rows"]) EXPECT_EQ(row["kernels"], "plain");
}

TEST_P(RaceReports, GiveTheCellsAndTheSkinThatWereReallyUsed) {
  const Box box = Box::with(Boundary::periodic, {10.5, 10.5, 10.5});
  const std::vector<Vec3d> points = uniform_points(box, 100, 4);
  const auto quiet = [](double, const std::string&) {};
  for (const auto& point : run_sweep({points, box, {.cutoff = 1}, options()}, SweepOver::cell_size, quiet)) {
    EXPECT_FALSE(point.row.widened);
    EXPECT_NEAR(point.value, 10.5 / std::floor(10.5 / point.row.cell_size), 1e-9);
  }
  EXPECT_NEAR(run_sweep({points, box, {.cutoff = 5}, options()}, SweepOver::skin, quiet).back().value, 0.05, 1e-9);

  // A dense grid of so few particles has at most 2^20 cells, which is 101 along each side.
  const RaceInput sparse{points, box, {.cutoff = 0.01, .structure = "counting"}, options()};
  const RaceEntry row = run_sweep(sparse, SweepOver::particles, quiet).back().row;
  EXPECT_TRUE(row.widened);
  EXPECT_NEAR(row.cell_size, 1050.0 / 97, 0.7);
}

TEST_P(RaceReports, VerifyNothingThatRoundingHasChanged) {
  const Scratch scratch;
  std::string text = "0,0,0\n";
  for (const Vec3d& p : uniform_points(Box::with(Boundary::wall, {4, 4, 4}), 150, 5))
    text += std::format("{},{},{}\n", p.x + 3e8, p.y, p.z);
  const auto outcome =
      run_program(Words{"race", scratch.write("a.csv", text), "--cutoff", "1", "--json"} + on(GetParam()));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, testing::HasSubstr("true pairs"));
  const auto result = nlohmann::json::parse(outcome.output);
  EXPECT_TRUE(result["recommended"].is_null());
  for (const auto& row : result["rows"]) EXPECT_EQ(row["verified"], false);
}

TEST_P(RaceReports, ComeFromTheBackgroundInTheViewerAndSayWhichStepWasRaced) {
  NEEDS_GL();
  TestApp app(small("melt", {{"particles", "256"}}), options());
  show_panel(app.view, "race");
  app.frames(3);
  app.pause();
  const std::uint64_t step = app.viewer.session().clock().step;
  app.click(app.point_in("Race", {0.5F, 0.5F}));
  ASSERT_TRUE(eventually([&] { return app.frames(1), app.state.race.report.has_value(); }));
  const RaceReport result = app.state.race.report.value_or(RaceReport());
  ASSERT_EQ(result.rows.size(), 8);
  EXPECT_THAT(race_verdict(result), testing::HasSubstr(std::format("at step {}, perhaps still near", step)));
}

TEST(Jobs, CanBeCancelled) {
  Job<int> endless([](const Progress& progress) -> int {
    for (;;) progress(0.5, "waiting");
  });
  endless.cancel();
  EXPECT_EQ(endless.take(), std::nullopt);
}

}  // namespace
}  // namespace cellglass
