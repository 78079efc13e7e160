// The two rasterisers, the benchmarks' checks, and memory over many frames. Nothing here asserts a time.
#include "app/bench/bench.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Rasterisers);

TEST_P(Rasterisers, DrawTheSamePictureWithEveryOverlay) {
  NEEDS_GL();
  const std::vector<std::pair<std::string, Changes>> views{
      {"melt", {}},
      {"melt", {{"zoom", "6"}, {"yaw", "170"}, {"cut_away", "false"}}},
      {"melt", {{"zoom", "0.05"}, {"particle_size", "0.2"}, {"overlay", "none"}}},
      {"melt", {{"selected", "400"}, {"structure", "verlet"}}},
      {"melt", {{"structure", "sorted"}, {"overlay", "curve"}}},
      {"grains", {}},
      {"crystal-2d", {}}};
  for (const auto& [scene, changes] : views) {
    TestApp app(small(scene, changes), options());
    app.options.size = {640, 400};
    const auto drawn_by = [&](const char* rasteriser) {
      app.choose("rasteriser", rasteriser);
      return app.picture(&panel_named("scene")).pixels;
    };
    const auto by_opengl = drawn_by("opengl");
    const auto by_kernels = drawn_by("kernels");
    EXPECT_EQ(app.gui.renderer().rasteriser(), Rasteriser::kernels);
    app.set("particle_size", 3);
    const double for_other_spheres = share_that_differs(by_kernels, drawn_by("kernels"));
    EXPECT_LT(share_that_differs(by_opengl, by_kernels), std::min(0.002, for_other_spheres / 10)) << scene;
  }
}

TEST_P(Rasterisers, KernelsServePickingAtAnySizeAndThroughTheHost) {
  NEEDS_GL();
  for (const bool interop : {true, false}) {
    TestApp app(small("crystal-2d", {{"rasteriser", "kernels"}}), options(), interop);
    app.pause();
    app.frames(2);
    app.options.supersample = 2;
    app.frames(1);
    app.click_particle(321);
    EXPECT_EQ(selected_in(app.state.display, app.snapshot), 321);
    EXPECT_STREQ(app.app.buffers.route(), !on_gpu() ? "CPU" : interop ? "interop" : "host copy");
  }
}

TEST_P(Rasterisers, KernelsLeaveAPictureThatIsTooLargeToOpenGl) {
  NEEDS_GL();
  TestApp app(small("melt"), options());
  EXPECT_TRUE(app.app.buffers.can_splat(std::array{Lens{.width = 3840, .height = 2160}}));
  EXPECT_FALSE(app.app.buffers.can_splat(std::array{Lens{.width = 16384, .height = 16384}}));
}

TEST_ON_BOTH_BACKENDS(Benchmarks);

TEST_P(Benchmarks, EveryRowAgreesWithItsBaseline) {
  NEEDS_GL();
  for (const char* suite : {"cells", "histogram", "step", "frame"}) {
    const nlohmann::json result =
        json_from({"bench", suite, "--shrink", "4096", "--backend", on_gpu() ? "cuda" : "cpu"});
    EXPECT_GE(result["rows"].size(), 2);
    for (const nlohmann::json& row : result["rows"]) {
      EXPECT_THAT(row["name"].get<std::string>(), testing::StartsWith(suite));
      EXPECT_EQ(row["verified"], true) << row;
      EXPECT_GT(row["median_us"].get<double>(), 0);
      EXPECT_GT(row["baseline_us"].get<double>(), 0);
    }
  }
}

TEST(BenchCommand, RunsTheCpuSuiteAndNamesAnUnknownOne) {
  const nlohmann::json rows = json_from({"bench", "cpu", "--shrink", "8"})["rows"];
  EXPECT_EQ(rows[0]["name"], "cpu/melt-verlet/4000");
  EXPECT_EQ(rows[1]["verified"], true);
  const Process::Outcome outcome = run_program({"bench", "cell"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, testing::HasSubstr("cells"));
}

TEST_ON_BOTH_BACKENDS(LongRuns);

/// In bytes a frame: the median of five stretches, since a leak shows in each, and a history that doubles in only some.
double heap_growth(int frames, const std::function<void()>& frame) {
  std::array<double, 5> growths{};
  const int stretch = frames / 5;
  for (double& growth : growths) {
    const double before = heap_in_use();
    for (int k = 0; k < stretch; ++k) frame();
    growth = (heap_in_use() - before) / stretch;
  }
  std::ranges::sort(growths);
  return growths[2];
}

TEST_P(LongRuns, KeepMemoryFlat) {
  NEEDS_GL();
  const char* asked = std::getenv("CELLGLASS_LONG_RUN_FRAMES");
  const int frames = asked != nullptr ? std::stoi(asked) : 50;
  const double most_growth = std::max(100'000.0 / frames, 200.0);  // the heap's own caches fill in the first frames
  TestApp app(small("melt", {{"particles", "500"}, {"steps_per_frame", "1"}, {"rasteriser", "kernels"}}), options());
  app.options = {.size = {320, 180}, .scale = 0.35F};
  const Allocator& allocator = app.simulation().particles().device().allocator();
  for (int frame = 0; frame < 260; ++frame) app.viewer.update(Pace::live);  // to fill the history of timings
  app.frames(25);
  const std::size_t device = allocator.bytes_in_use();
  const double growth = heap_growth(frames, [&] {
    app.frames(1);
    glFinish();
  });
  EXPECT_NEAR(static_cast<double>(allocator.bytes_in_use()), static_cast<double>(device), 4096);  // histograms refit
  EXPECT_LT(growth, most_growth);
  RecordProperty("host_bytes_a_frame", static_cast<int>(growth));

  std::vector<std::string> leaked;
  EXPECT_GT(heap_growth(50, [&] { leaked.emplace_back(4000, 'x'); }), most_growth) << "the measure must see a leak";
}

}  // namespace
}  // namespace cellglass
