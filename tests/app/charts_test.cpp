#include <imgui_internal.h>

#include "app/jobs/race_report.hpp"
#include "app/jobs/sweep_report.hpp"
#include "app/panels/charts/chart.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/render/palette.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Charts);

/// A step of "check", which takes 2, and "rebuild", which takes 100 or idles for 1. Any gap is 0.5.
void add_step(std::vector<LaunchTime>& frame, bool rebuilds, bool sampled) {
  const double start = frame.empty() ? 7 : frame.back().start + frame.back().microseconds + 30;
  frame.push_back({.name = "check", .start = start, .microseconds = 2});
  frame.push_back({.name = "rebuild",
                   .start = start + (sampled ? 2.5 : 2),
                   .microseconds = rebuilds ? 100.0 : 1.0,
                   .follows = true,
                   .has_own_marker = sampled,
                   .conditional = true,
                   .idled = !rebuilds});
}

TEST(Timelines, KeepAnOccasionalStepThatWasNotSampledAndChangeOnlyAtASample) {
  const Stages step{{{"check"}}, {{"rebuild"}}};
  TimelineSampler sampler;
  const auto add_frame = [&](std::initializer_list<std::pair<bool, bool>> steps) {
    std::vector<LaunchTime> frame;
    for (const auto& [rebuilds, sampled] : steps) add_step(frame, rebuilds, sampled);
    frame.push_back({.name = "summary", .start = 1000, .microseconds = 9});
    sampler.add(frame, step, 0.25);
  };
  const Timeline& timeline = sampler.timeline();
  add_frame({{false, false}, {true, false}});
  EXPECT_TRUE(timeline.empty());
  add_frame({{false, false}, {false, true}});
  EXPECT_EQ(timeline.usual.length(), 3.5);
  EXPECT_EQ(timeline.usual.in_gaps(), 0.5);
  EXPECT_EQ(timeline.occasional.length(), 102);
  EXPECT_FALSE(timeline.occasional.has_gaps);
  EXPECT_EQ(timeline.frame.length(), 9);

  add_frame({{false, false}, {true, true}});
  EXPECT_EQ(timeline.occasional.length(), 102.5);
  EXPECT_TRUE(timeline.usual.has_gaps);
  sampler.restart();
  add_frame({{false, true}});
  EXPECT_TRUE(timeline.occasional.launches.empty());
}

TEST_P(Charts, MarkBothEndsOfEachLaunchInTheSampledStepAlone) {
  Simulation simulation(small("melt", {{"particles", "256"}}).recipe, options());
  simulation.advance(1);
  Timings& timings = simulation.device().timings();
  timings.enable(true);
  timings.sample_run(1);
  simulation.queue(3);
  timings.end_frame();
  double in_kernels = 0;
  for (const KernelTime& time : timings.end_frame()) in_kernels += time.microseconds;

  const std::size_t stages = simulation.stages().size();
  const auto launches = timings.launches();
  ASSERT_EQ(launches.size(), 3 * stages);
  double end = 0;
  for (std::size_t k = 0; k < launches.size(); ++k) {
    EXPECT_EQ(launches[k].follows, k % stages != 0);
    EXPECT_EQ(launches[k].has_own_marker, k % stages == 0 || k / stages == 1) << k;
    EXPECT_GE(launches[k].start, end);
    EXPECT_TRUE(launches[k].has_own_marker || launches[k].start == end);
    end = launches[k].start + launches[k].microseconds;
    in_kernels -= launches[k].microseconds;
  }
  EXPECT_NEAR(in_kernels, 0, 1e-6);
}

TEST(ChartScales, GiveRoundTicksThatKeepTheirDistance) {
  using testing::DoubleEq;
  using testing::Pointwise;
  EXPECT_THAT((chart::Scale{{0, 730}, 0, 400}.ticks(70)), Pointwise(DoubleEq(), {0, 200, 400, 600}));
  EXPECT_THAT((chart::Scale{{8, 120}, 300, 0, true}.ticks(60)), Pointwise(DoubleEq(), {10, 20, 50, 100}));
  EXPECT_THAT((chart::Scale{{5, 5}, 0, 400}.ticks(70)), testing::IsEmpty());
  EXPECT_FLOAT_EQ((chart::Scale{{1, 100}, 0, 50, true})(10), 25);
  EXPECT_EQ(chart::time_tick(1500, std::array{1000.0, 1500.0}), "1.5 ms");
  EXPECT_EQ(chart::time_tick(1500.2, std::array{1500.0, 1500.2}), "1500.2 µs");
}

SweepEntry swept(double value, double build, double query) {
  return {value,
          {.structure = "verlet",
           .cell_size = value,
           .sorted_build = {build, build, build},
           .query = {query, query, query},
           .cell_width = value}};
}

TEST(SweepReports, ChooseTheBestPointByWhatTheSettingIsFor) {
  const std::vector<SweepEntry> skins{swept(0, 100, 10), swept(0.1, 120, 12), swept(0.2, 150, 20), swept(0.5, 400, 60)};
  // At 0.011 a step, the lists last 1, 5, 10 and 23 steps, so that a step costs 110, 36, 35 and 77.4.
  const SweepReport moving(skins, SweepOver::skin, 1, 0.011);
  EXPECT_EQ(moving.headline(), "Best: skin 0.2, at 35.0 µs, tied with 1 other");
  EXPECT_TRUE(moving.points[1].tied);
  EXPECT_THAT(moving.notes(), testing::HasSubstr("estimate"));
  EXPECT_EQ(SweepReport(skins, SweepOver::skin, 1, 0).best, 0);

  std::vector<SweepEntry> cells{swept(0.5, 100, 10), swept(1, 20, 30), {2, {.skip_reason = "it is \"full\", here"}}};
  EXPECT_EQ(SweepReport(cells, SweepOver::cell_size, 1, 0.011).best, 1);
  const SweepReport often(cells, SweepOver::cell_size, 10, 0.011);
  EXPECT_EQ(often.best, 0);
  EXPECT_THAT(often.csv(), testing::EndsWith(",\"it is \"\"full\"\", here\",,,false\n"));
  EXPECT_EQ(std::ranges::count(often.csv(), ','), 4 * 20 + 1);
  EXPECT_EQ(SweepReport({swept(100, 10, 10), swept(200, 15, 15)}, SweepOver::particles, 1, 0).best, 1);
  EXPECT_EQ(SweepReport({}, SweepOver::particles, 1, 0).headline(), "There are too few particles to sweep");
}

/// The rectangle round all that the last frame drew in exactly this colour, within a place.
ImRect drawn_in(const TestApp& app, const std::string& place, glm::vec4 colour) {
  app.gui.make_current();
  const ImRect within(app.point_in(place, {0, 0}), app.point_in(place, {1, 1}));
  ImRect found(FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX);
  for (const ImDrawList* list : ImGui::GetDrawData()->CmdLists) {
    for (const ImDrawVert& vertex : list->VtxBuffer) {
      if (vertex.col == packed(colour) && within.Contains(vertex.pos)) found.Add(vertex.pos);
    }
  }
  return found;
}

void move_mouse(TestApp& app, ImVec2 to) {
  app.input().AddMousePosEvent(to.x, to.y);
  app.frames(2);
}

TEST_P(Charts, DrawAVerletRebuildAtItsMeasuredTimeAndLightFreezeAndZoomIt) {
  NEEDS_GL();
  TestApp app(small("melt", {{"particles", "256"}, {"structure", "verlet"}, {"steps_per_frame", "8"}}), options());
  toggle_maximised(app.view, "timings");
  for (int frame = 0; frame < 20; ++frame) app.viewer.update(Pace::exact);
  app.frames(2);
  app.click(app.point_in("Freeze", {0.5F, 0.5F}));
  const Timeline frozen = app.view.timeline.frozen.value_or(Timeline());
  ASSERT_EQ(frozen.occasional.launches.size(), app.snapshot.stages.size());
  EXPECT_THAT(frozen.occasional_share, testing::AllOf(testing::Gt(0.03), testing::Lt(0.3)));
  const auto fill_list = [](const Timeline::Lane& lane) {
    return lane.launches.at(std::ranges::find(lane.launches, "fill list", &Timeline::Launch::name) -
                            lane.launches.begin());
  };
  EXPECT_TRUE(fill_list(frozen.usual).idled);
  const Timeline::Launch rebuild = fill_list(frozen.occasional);
  EXPECT_FALSE(rebuild.idled);

  const auto x_of = [&](double time) {
    const Range shown = app.view.timeline.zoom.value_or(Range{0, app.view.timeline.fitted_span});
    return app.point_in("tracks", {static_cast<float>((time - shown.low) / (shown.high - shown.low)), 0}).x;
  };
  move_mouse(app, app.point_in("kernel fill list", {0.5F, 0.5F}));
  const ImRect bar = drawn_in(app, "tracks", kernel_colour("fill list"));
  EXPECT_NEAR(bar.Min.x, x_of(rebuild.start), 2);
  EXPECT_NEAR(bar.Max.x, x_of(rebuild.end()), 3);
  for (const char* view : {"tracks", "history"})
    EXPECT_TRUE(drawn_in(app, view, kernel_colour("interact")).IsInverted()) << "it should fade in the " << view;

  const ImVec2 middle(x_of(rebuild.start + rebuild.microseconds / 2), bar.Max.y - 4);
  move_mouse(app, app.point_in("Fit", {0.5F, 0.5F}));
  EXPECT_FALSE(drawn_in(app, "history", kernel_colour("interact")).IsInverted());
  move_mouse(app, middle);
  app.input().AddMouseWheelEvent(0, 2);
  app.frames(2);
  const Range zoomed = app.view.timeline.zoom.value_or(Range());
  EXPECT_NEAR((zoomed.high - zoomed.low) / app.view.timeline.fitted_span, 0.75 * 0.75, 1e-6);
  EXPECT_NEAR(x_of(rebuild.start + rebuild.microseconds / 2), middle.x, 1);
  app.drag(middle, middle - ImVec2(40, 0));
  EXPECT_NEAR(x_of(rebuild.start + rebuild.microseconds / 2), middle.x - 40, 1);
  app.click(app.point_in("usual step", {0.3F, 0.5F}));
  EXPECT_DOUBLE_EQ(app.view.timeline.zoom.value_or(Range()).high, 1.1 * frozen.usual.length());
}

TEST_P(Charts, StackARacesBarsAndApplyTheBestPointOfASweep) {
  NEEDS_GL();
  TestApp app(small("melt", {{"particles", "256"}, {"cell_size", "2.5"}}), options());
  show_panel(app.view, "race");
  app.pause();
  app.frames(2);
  const auto run = [&](const char* button) {
    app.click(app.point_in(button, {0.5F, 0.5F}));
    EXPECT_TRUE(eventually([&] { return app.viewer.update(Pace::exact) && !app.state.race.running; }));
    app.frames(2);
  };
  run("Race");
  const RaceReport report = app.state.race.report.value_or(RaceReport());
  ASSERT_EQ(report.rows.size(), 8);
  const RaceEntry& first = report.rows.front();
  const ImRect build = drawn_in(app, "bar " + first.structure, kernel_colour("count"));
  const ImRect query = drawn_in(app, "bar " + first.structure, kernel_colour("interact"));
  const float length = query.Max.x - build.Min.x;
  EXPECT_NEAR(query.GetWidth(), length * first.query.median / first.cost(1), 1.5);
  EXPECT_EQ(std::ranges::count(race_csv(report), '\n'), 1 + 8 + 2);

  run("Sweep");
  const SweepReport sweep(app.state.race.sweep, SweepOver::cell_size, 1, 0);
  app.click(app.point_in("Use best", {0.5F, 0.5F}));
  EXPECT_EQ(app.parameter("cell_size").value, sweep.points.at(sweep.best.value_or(99)).row.cell_size);
  EXPECT_EQ(app.complaint(), "");
}

}  // namespace
}  // namespace cellglass
