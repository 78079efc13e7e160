#include "app/session/timed_steps.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(TimedSteps);

const KernelHistory::Kernel& kernel_named(const KernelHistory& history, std::string_view name) {
  return history.kernels().at(std::ranges::find(history.kernels(), name, &KernelHistory::Kernel::name) -
                              history.kernels().begin());
}

TEST(KernelHistories, CountARareRebuildInFullAndItsIdleLaunchesInNoBandwidth) {
  const Stages step{{{"interact"}}, {{"fill list"}}};
  KernelHistory history;
  for (int frame = 0; frame < 100; ++frame) {  // of two steps, with one rebuild in all
    const KernelTime fill =
        frame == 7 ? KernelTime{"fill list", 20'002, 4e7, 2, 2, 1, 20'001} : KernelTime{"fill list", 2, 0, 2, 2, 0, 0};
    history.add(std::array{KernelTime{"interact", 200, 0, 2}, fill, KernelTime{"histograms", 50, 0, 1}}, step, 2,
                false);
  }
  EXPECT_EQ(history.median_of("fill list"), 1);
  EXPECT_EQ(history.mean_of("fill list"), 101);
  EXPECT_EQ(history.share_run_of("fill list"), 1.0 / 200);
  EXPECT_DOUBLE_EQ(kernel_named(history, "fill list").recent.gigabytes_per_second(), 4e7 / 20'001e3);
  EXPECT_EQ(history.mean_of("histograms"), 50);
  EXPECT_EQ(history.step_time(), 201);

  history.restart();
  history.add(std::array{KernelTime{"interact", 30, 0, 3}}, step, 3, false);
  EXPECT_EQ(history.step_time(), 10);
  EXPECT_EQ(kernel_named(history, "interact").whole.periods, 203);
}

TEST_P(TimedSteps, CountAsManyRunsAsTheVerletListCountsRebuilds) {
  for (const char* kernels : {"tuned", "plain"}) {
    Simulation simulation(small("melt", {{"particles", "256"}, {"structure", "verlet"}, {"kernels", kernels}}).recipe,
                          options());
    simulation.advance(60);
    const auto rebuilds = [&] { return read(simulation.device(), simulation.search().as<Verlet>()->state()).rebuilds; };
    const std::uint32_t before = rebuilds();
    KernelHistory history;
    advance_timed(simulation, 45, history);
    const KernelHistory::Cost fill = kernel_named(history, "fill list").whole;
    ASSERT_EQ(fill.periods, 45);
    EXPECT_GT(fill.runs, 2);
    EXPECT_EQ(fill.runs, rebuilds() - before);
    EXPECT_EQ(kernel_named(history, "interact").whole.runs, 45);
    const auto count = std::ranges::find(simulation.stages(), std::string_view("count"),
                                         [](const Stage& stage) { return stage.label.name; });
    EXPECT_GT(count->label.bytes, 0);
    EXPECT_EQ(kernel_named(history, "count").whole.bytes, fill.runs * static_cast<double>(count->label.bytes));

    const auto json = timings_as_json(history, simulation.device());
    EXPECT_NEAR(json["kernel_share"]["fill list"].get<double>(), history.mean_of("fill list") / history.step_time(),
                1e-12);
    EXPECT_THAT(json["marker_us"].get<double>(), testing::AllOf(testing::Gt(0), testing::Lt(100)));
  }
}

TEST_P(TimedSteps, SeeTheSlotTableTidiedOnceIn32Builds) {
  Simulation simulation(small("melt", {{"particles", "256"}, {"structure", "slots"}, {"temperature", "0"}}).recipe,
                        options());
  KernelHistory history;
  advance_timed(simulation, 64, history);
  EXPECT_EQ(history.share_run_of("tidy"), 1.0 / 32);
}

TEST_P(TimedSteps, LeaveOutThoseThatIdledBehindAnOverflow) {
  Simulation simulation(small("droplets", {{"particles", "256"}, {"structure", "slots"}}).recipe, options());
  KernelHistory history;
  advance_timed(simulation, 300, history);
  const auto overflow = std::ranges::find_if(simulation.recoveries(), [](const auto& one) { return one.step > 0; });
  ASSERT_NE(overflow, simulation.recoveries().end());
  EXPECT_EQ(simulation.clock().step, 300);
  EXPECT_EQ(history.kernels().empty() ? 0 : history.kernels().front().whole.periods, overflow->step / 10 * 10);
}

}  // namespace
}  // namespace cellglass
