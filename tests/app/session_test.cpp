// Commands, logs, undo and slow steps. Most of this runs with no window and no OpenGL.
#include "app/bench/bench.hpp"
#include "engine/io/checkpoint.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Sessions);

double value_in(const Viewer& viewer, std::string_view name) {
  return parameter_named(name, viewer.state(), viewer.snapshot()).value;
}

TEST_P(Sessions, ReplayTheirLogToTheSameState) {
  const Machine machine(options(true));
  Viewer viewer(load_scene("bins-2d"), machine);
  const auto frames_after = [&](const Command& command, int frames) {
    viewer.submit(command);
    for (int frame = 0; frame < frames; ++frame) viewer.update(Pace::live);
  };
  frames_after(open_command(small("melt", {{"particles", "256"}})), 30);
  frames_after(command::Set{"temperature", 2}, 3);
  frames_after(command::Set{"cutoff", 6}, 2);  // refused
  frames_after(command::Touch{{.action = Hand::Action::heat, .direction = {0, 0, 1}, .radius = 5}}, 14);
  frames_after(command::RewindTo{3}, 1);
  frames_after(command::RunThroughKernel{"scan"}, 1);
  frames_after(command::Set{"structure", 3}, 1);
  frames_after(command::Play{}, 5);

  const std::vector<SessionCommand>& log = viewer.session().log();
  EXPECT_EQ(replay(log, machine)->state_hash(), viewer.session().state_hash());
  std::vector<SessionCommand> untouched = log;
  ASSERT_EQ(std::erase_if(untouched, [](const auto& one) { return std::holds_alternative<command::Touch>(one); }), 1);
  EXPECT_NE(replay(untouched, machine)->state_hash(), viewer.session().state_hash());
}

TEST_P(Sessions, KeepOneEntryForARunOfEqualFrames) {
  Session session(load_scene("bins-2d"), Machine(options()));
  for (int frame = 0; frame < 50; ++frame) session.apply(command::Advance{3});
  ASSERT_EQ(session.log().size(), 2);
  EXPECT_EQ(replay(session.log(), session.snapshot().machine)->clock().step, 150);
}

TEST_P(Sessions, LeaveTheSnapshotAloneUntilTheyPublish) {
  Session session(small("melt"), Machine(options()));
  session.apply(command::Set{"particles", 256});
  session.apply(command::StepKernel{});
  const SessionSnapshot& snapshot = session.snapshot();
  EXPECT_EQ(std::tuple(snapshot.particles, snapshot.next_stage, snapshot.playing), std::tuple(864, 0, true));
  session.publish();
  EXPECT_EQ(std::tuple(snapshot.particles, snapshot.next_stage, snapshot.playing), std::tuple(256, 1, false));
}

TEST_P(Sessions, UndoADragAtOnceAndLeaveTheCameraAlone) {
  Viewer viewer(small("melt", {{"particles", "256"}}), Machine(options()));
  const auto after = [&](const Command& command) {
    viewer.submit(command);
    viewer.update(Pace::live);
    return std::tuple(value_in(viewer, "temperature"), value_in(viewer, "slice"), value_in(viewer, "zoom"));
  };
  const double slice = value_in(viewer, "slice");
  after(command::Set{"temperature", 2});
  after(command::Set{"temperature", 2.5, true});
  after(command::Set{"slice", 0.25});
  after(command::Set{"cutoff", 6});  // refused, so there is nothing to undo
  EXPECT_EQ(after(command::Set{"zoom", 3}), std::tuple(2.5, 0.25, 3));
  EXPECT_EQ(after(command::Undo{}), std::tuple(2.5, slice, 3));
  EXPECT_EQ(after(command::Undo{}), std::tuple(1.44, slice, 3));
  EXPECT_FALSE(viewer.state().can_undo);
  EXPECT_EQ(after(command::Redo{}), std::tuple(2.5, slice, 3));
  after(command::Set{"temperature", 1});
  EXPECT_EQ(after(command::Redo{}), std::tuple(1, slice, 3)) << "a new change forgets what was undone";
}

TEST_P(Sessions, GoOnDrawingAndTurningTheCameraDuringASlowStep) {
  NEEDS_GL();
  TestApp app(small("melt", {{"particles", "256"}, {"rasteriser", "kernels"}}), options());
  app.options = {.size = {320, 180}, .scale = 0.35F};
  app.pause();
  app.frames(2);
  const auto scene = [&] { return app.picture(&panel_named("scene")).pixels; };
  scene();
  const auto before = scene();

  app.viewer.patience = std::chrono::milliseconds(1);
  const std::uint64_t steps = on_gpu() ? 100'000 : 8000;
  app.viewer.time_kernels(false);
  app.viewer.submit(command::Advance{steps});
  ASSERT_FALSE(app.viewer.update(Pace::live));
  EXPECT_EQ(scene(), before);
  const double yaw = app.state.display.get("yaw");
  app.viewer.submit(command::Orbit{{0.25, 0}});
  for (const double temperature : {1, 2, 3}) app.viewer.submit(command::Set{"temperature", temperature});
  EXPECT_EQ(app.state.display.get("yaw"), yaw - 60);
  EXPECT_GT(share_that_differs(scene(), before), 0.02);
  app.frames(2);
  ASSERT_TRUE(app.state.is_busy);
  EXPECT_EQ(app.snapshot.seen.clock.step, 0);

  ASSERT_TRUE(eventually([&] { return app.frames(1), !app.state.is_busy && app.parameter("temperature").value == 3; }));
  EXPECT_EQ(app.snapshot.seen.clock.step, steps);
  const auto is_a_set = [](const SessionCommand& one) { return std::holds_alternative<command::Set>(one); };
  EXPECT_EQ(std::ranges::count_if(app.viewer.session().log(), is_a_set), 1);
  EXPECT_EQ(app.complaint(), "");
}

TEST_P(Sessions, KeepAChangeOfDisplayBehindASceneThatIsBeingOpened) {
  Viewer viewer(small("melt"), Machine(options()));
  viewer.submit(command::OpenPath{"bins-2d"});
  viewer.submit(command::Set{"zoom", 3});
  viewer.update(Pace::live);
  EXPECT_EQ(viewer.snapshot().box.dimensions, 2);
  EXPECT_EQ(value_in(viewer, "zoom"), 3);
}

TEST_P(Sessions, ColourAndCountAColumnOverItsMeasuredRange) {
  NEEDS_GL();
  TestApp app(small("dam-break-2d", {{"colour_by", "density"}, {"quantity_1", "density"}}), options());
  Viewer& viewer = app.viewer;
  app.view.tab = "histograms";
  viewer.update(Pace::exact);
  const auto [low, high] =
      std::ranges::minmax(viewer.session().simulation().particles().values_by_id<float>("density"));
  const Range range = viewer.state().appearance.particle_range;
  EXPECT_FALSE(viewer.state().appearance.is_categorical());
  EXPECT_LE(range.low, low);
  EXPECT_GE(range.high, high);
  EXPECT_LT(range.high - range.low, 1.5 * (high - low));
  EXPECT_EQ(viewer.snapshot().seen.channels.at(0).inside(), viewer.snapshot().particles);
}

TEST_P(Sessions, FinishACheckpointThatIsBeingWrittenWhenTheWindowCloses) {
  const Scratch scratch;
  Viewer viewer(small("melt", {{"steps_per_frame", "5"}}), Machine(options()));
  viewer.update(Pace::exact);
  viewer.patience = std::chrono::milliseconds(0);
  viewer.submit(command::Set{"yaw", 77});
  viewer.submit(command::Save{command::Save::What::checkpoint, scratch / "a.state"});
  viewer.update(Pace::live);
  viewer.finish_file_task();
  const Scene saved = read_checkpoint(scratch / "a.state");
  EXPECT_EQ(saved.state->clock.step, 5);
  EXPECT_EQ(saved.display.get("yaw"), 77);
}

}  // namespace
}  // namespace cellglass
