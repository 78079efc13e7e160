// People's own files: playing them, starting from them, exporting them, and keeping their work when the GPU fails.
#include <unistd.h>

#include <format>

#include "engine/io/trajectory.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

using testing::HasSubstr;

TEST_ON_BOTH_BACKENDS(OwnData);

/// Frame k is a row of points in which exactly the first k + 1 gaps are under 1.
std::string closing_row(int frames, int points, std::string_view header = "") {
  std::string text;
  for (int frame = 0; frame < frames; ++frame) {
    text += std::format("{}\n{}\n", points, header);
    for (int k = 0; k < points; ++k) text += std::format("A {} 0 0\n", 2.0 * k - 1.25 * std::min(k, frame + 1));
  }
  return text;
}

Scene with_cutoff_of_one(const Path& path) { return scene_with(load_scene(path.string()), {{"cutoff", "1"}}); }

TEST_P(OwnData, ATrajectoryPlaysLoopsAndRebuildsItsStructureForEachFrame) {
  NEEDS_GL();
  const Scratch scratch;
  for (const char* structure : {"counting", "verlet", "sparse"}) {
    const Path path =
        scratch.write("row.xyz", closing_row(3, 10) + closing_row(1, 12, "Lattice=\"50 0 0 0 9 0 0 0 9\""));
    TestApp app(scene_with(with_cutoff_of_one(path), {{"structure", structure}}), options());
    std::vector<std::uint64_t> pairs;
    for (int frame = 0; frame < 6; ++frame) {
      app.viewer.update(Pace::exact);
      pairs.push_back(app.snapshot.seen.pairs());
      EXPECT_EQ(app.snapshot.seen.neighbours.inside(), frame == 3 ? 12 : 10);
    }
    EXPECT_THAT(pairs, testing::ElementsAre(1, 2, 3, 1, 1, 2)) << structure;
    EXPECT_EQ(app.complaint(), "");
  }
}

TEST_P(OwnData, TheScrubberSeeksAndABadFrameLeavesTheLastGoodOne) {
  NEEDS_GL();
  const Scratch scratch;
  TestApp app(with_cutoff_of_one(scratch.write("row.xyz", closing_row(8, 10) + "10\n\nA 0 0 0\n")), options());
  app.pause();
  ASSERT_EQ(app.viewer.count_file_frames(), 9);
  app.frames(2);
  app.click(app.point_in("frame", {0.5, 0.5}));
  app.viewer.update(Pace::exact);
  EXPECT_EQ(app.snapshot.seen.pairs(), 5);
  EXPECT_THAT(format_scene(app.viewer.present_scene()), HasSubstr("frame = 4\n"));

  app.viewer.apply(command::Seek{8});
  app.viewer.update(Pace::exact);
  EXPECT_THAT(app.complaint(), HasSubstr("row.xyz, line 99"));
  EXPECT_EQ(app.state.playback.frame, 4);
  EXPECT_EQ(app.snapshot.seen.pairs(), 5);
}

TEST_P(OwnData, AFileLoadsInTheBackgroundAndCanBeCancelled) {
  NEEDS_GL();
  const Scratch scratch;
  TestApp app(small("melt"), options());
  std::atomic<bool> stopped = false;
  app.viewer.start(start_reading("slow.xyz", [&](const Progress& progress) -> Scene {
    const std::unique_ptr<std::atomic<bool>, void (*)(std::atomic<bool>*)> on_leaving(&stopped,
                                                                                      [](auto* flag) { *flag = true; });
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(5))) progress(0.4, "");
  }));
  app.frames(3);
  EXPECT_GT(app.snapshot.seen.clock.step, 0);
  app.click(app.point_in("Cancel", {0.5, 0.5}));
  app.finish_file_task();
  EXPECT_TRUE(stopped);
  EXPECT_EQ(app.snapshot.scene.title, "Melt");

  app.viewer.apply(command::OpenPath{scratch.write("row.xyz", closing_row(1, 10))});
  app.finish_file_task();
  EXPECT_EQ(app.simulation().particles().size(), 10);
  EXPECT_THAT(app.state.preferences.recent_files.at(0), HasSubstr("row.xyz"));
}

TEST_P(OwnData, AnExportedTrajectoryReadsBackWithTheSameEnergyAndRecordsWhole) {
  NEEDS_GL();
  const Scratch scratch;
  const std::string path = scratch / "melt.xyz";
  const nlohmann::json ended = json_from(
      Words{"simulate", "melt", "--set", "particles=500", "--steps", "45", "--export", path, "--every", "15"} +
      on(GetParam()));
  EXPECT_EQ(open_trajectory(path)->frames(), 4);
  const double energy = ended["potential_energy"];
  const nlohmann::json read =
      json_from({"inspect", path, "--frame", "3", "--cutoff", "2.5", "--lj", "--export", scratch / "last.csv"});
  EXPECT_NEAR(read["lj"]["energy"].get<double>() / 500, energy, 1e-5);
  EXPECT_THAT(read_file(scratch / "last.csv", 1 << 20),
              testing::StartsWith("frame,id,x,y,z,neighbours,force_x,force_y,force_z,potential,virial,cell,vx,vy,vz,"));
  EXPECT_EQ(open_trajectory(scratch / "last.csv")->read(0).points.size(), 500);

  const nlohmann::json started =
      json_from(Words{"simulate", path, "--frame", "3", "--model", "lennard-jones", "--steps", "0"} + on(GetParam()));
  EXPECT_NEAR(started["potential_energy"].get<double>(), energy, 1e-5);
  const nlohmann::json recorded = json_from(
      Words{"record", path, "--frame", "1", "--out", scratch / "frames", "--size", "320x180"} + on(GetParam()));
  EXPECT_EQ(recorded["frames"], 3);
  EXPECT_EQ(run_program({"simulate", "melt", "--steps", "0", "--export", scratch / "melt.gro"}).status, 2);
}

TEST_P(OwnData, EveryModelStartsFromAFrameInAnyUnitsAndItsSceneOpensAgain) {
  const Scratch scratch;
  const std::string cloud = lattice_cloud(7);
  const Scene still = load_scene(scratch.write("cloud.csv", cloud));
  for (const char* model : {"lennard-jones", "grains", "sph", "flock"}) {
    const Scene scene = set_in_motion(still, model);
    Simulation simulation(scene.recipe, options(true));
    const std::vector<Vec3d> points = simulation.particles().points();
    EXPECT_THAT(length(points[1] - points[0]), testing::AllOf(testing::Gt(0.99), testing::Lt(1.81))) << model;
    simulation.advance(30);
    EXPECT_GT(simulation.totals().kinetic, 0);
    Simulation again(parse_scene(format_scene(scene), scratch / "scene.toml").recipe, options(true));
    again.advance(30);
    EXPECT_EQ(again.state_hash(), simulation.state_hash()) << model;
  }
  const Scene overlapping = load_scene(scratch.write("overlapping.csv", cloud + "500.001,0,0\n"));
  EXPECT_THAT([&] { Simulation(set_in_motion(overlapping, "lennard-jones").recipe, options()).advance(1); },
              refused_with<BlowUp>("particle 0 of the file overlaps"));
  EXPECT_THAT([] { return set_in_motion(load_scene("melt"), "grains"); }, refused_with("particle file"));
}

TEST_P(OwnData, TheFilesTabExportsParticlesPairsAndATrajectory) {
  NEEDS_GL();
  const Scratch scratch;
  TestApp app(small("melt"), options());
  app.view.folder = scratch.path();
  app.view.tab = "files";
  app.pause();
  app.frames(2);
  for (const char* button : {"Particles", "Pairs"}) {
    app.click(app.point_in(button, {0.5, 0.5}));
    app.finish_file_task();
    app.viewer.apply(command::DismissNotice{});
    app.frames(1);
  }
  const std::vector<Vec3d> points = app.simulation().particles().points();
  EXPECT_EQ(open_trajectory(scratch / "my-scene.xyz")->read(0).points, points);
  EXPECT_EQ(std::ranges::count(read_file(scratch / "my-scene-pairs.csv", 1 << 20), '\n'),
            app.snapshot.seen.pairs() + 1);

  app.click(app.point_in("Trajectory", {0.5, 0.5}));
  app.play();
  keep_work_after(app.app, app.recorder, [&] { app.frames(4); });
  EXPECT_EQ(open_trajectory(scratch / "my-scene-trajectory.xyz")->frames(), 4);
}

/// With CELLGLASS_REAL_GPU_FAULT set, a kernel really fails. That ruins the process's CUDA context, so this runs in a
/// process of its own. It has also stalled an H100 for other programs for a minute or more, so it must be asked for.
[[noreturn]] void fail_while_recording(const DeviceOptions& options) {
  alarm(120);  // a hang is a failure too
  const Scratch scratch;
  current_path(scratch.path());
  TestApp app(small("melt", {{"temperature", "2.25"}}), options);
  app.viewer.submit(command::Capture{command::Capture::Action::start,
                                     {.path = "frames", .format = 2, .size = {320, 180}, .seconds = 0}});
  app.frames(3);
  app.viewer.request = [&] {
    const bool for_real = options.backend == BackendChoice::cuda && std::getenv("CELLGLASS_REAL_GPU_FAULT") != nullptr;
    if (!for_real) throw DeviceError("CUDA failed in 'test'");
    sum_totals(app.simulation().particles(), nullptr);
    app.viewer.session().clock();
    return DataRequest();
  };
  const bool survived = keep_work_after(app.app, app.recorder, [&] { app.frames(3); });
  std::cerr << "frames " << std::distance(std::filesystem::directory_iterator("frames"), {}) << ", temperature "
            << load_scene("cellglass-rescued-001.toml").recipe.settings.get("temperature") << '\n';
  remove_all(scratch.path());
  std::_Exit(survived ? 0 : 1);
}

TEST_P(OwnData, AFatalGpuErrorIsExplainedAndKeepsTheSetUpAndTheRecording) {
  NEEDS_GL();
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(fail_while_recording(options()), testing::ExitedWithCode(1),
              "CUDA failed in .*restarts.*rescued-001.toml.*Saved .*frames 2, temperature 2.25");
}

}  // namespace
}  // namespace cellglass
