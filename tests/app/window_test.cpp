// The real window, under X11 and Wayland, driven by xdotool and judged by the pixels on the screen.
#include <zlib.h>

#include "app/bench/bench.hpp"
#include "tests/app/desktop.hpp"

namespace cellglass {
namespace {

class RealWindow : public Desktop {
 protected:
  /// With the controls on show.
  void open_melt() {
    open({"melt", "--set", "particles=256", "--backend", "cpu"});
    xdotool({"key", "c"});
  }

  void set_dpi_192() const {
    run({"xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192"});
  }

  Size remembered_size() {
    EXPECT_EQ(viewer->stop_promptly(SIGTERM).status, 0);
    const Settings settings = read_preferences(scratch / "cellglass/preferences.toml").settings;
    return {settings.get<int>("width"), settings.get<int>("height")};
  }

  /// Waits until the window has the shot's size, and the titles of its panels look as they do in such a shot with no
  /// window. Returns where a point in the temperature's slider is, if the controls are on show.
  ImVec2 expect_to_show(const GuiOptions& shot, bool controls = true) {
    TestApp rehearsal(small("melt", {{"particles", "256"}}), {.backend = BackendChoice::cpu});
    rehearsal.viewer.apply(command::SetPreference{"offer_lesson", 1});
    rehearsal.options = shot;
    rehearsal.view.show_controls = controls;
    rehearsal.frames(3);
    const Image expected = rehearsal.picture();
    Patch window;
    const auto title_matches = [&](const Image& seen, const char* panel) {
      const ImVec2 corner = rehearsal.point_in(panel, {0, 0}) * shot.density;
      const float pixels = shot.scale * shot.density;
      const Patch title{static_cast<int>(corner.x),
                        static_cast<int>(corner.y),
                        {static_cast<int>(90 * pixels), static_cast<int>(24 * pixels)}};
      return share_that_differs(colours_in(expected, title),
                                colours_in(seen, {window.left + title.left, window.top + title.top, title.size})) <
             0.02;
    };
    const bool matches = eventually([&] {
      const Image seen = screen();
      window = window_in(seen);
      return window.size == shot.size && title_matches(seen, "bins") && title_matches(seen, "counts") &&
             title_matches(seen, "timings");
    });
    EXPECT_TRUE(matches) << std::format("expected {}x{} at scale {}; the window is {}x{}", shot.size.width,
                                        shot.size.height, shot.scale, window.size.width, window.size.height);
    const ImVec2 corner(static_cast<float>(window.left), static_cast<float>(window.top));
    return controls ? corner + rehearsal.point_in("temperature", {0.6F, 0.5F}) * shot.density : corner;
  }

  /// The same pixels whatever the desktop's scale, and then the window as it was.
  void expect_f11_to_fill_1600x1000(const GuiOptions& windowed) {
    xdotool({"key", "F11"});
    expect_to_show({.size = {1600, 1000}, .scale = 4.0F / 3 / windowed.density, .density = windowed.density}, false);
    xdotool({"key", "F11"});
    // On a busy machine, the window may not be back in its place for the first click.
    double temperature = 0;
    for (int attempt = 0; attempt < 3 && std::abs(temperature - 3) > 0.25; ++attempt) {
      click(expect_to_show(windowed));
      temperature = photograph().recipe.settings.get("temperature");
    }
    EXPECT_NEAR(temperature, 3, 0.25);
  }
};

TEST_F(RealWindow, ThePictureFollowsTheWindowsSize) {
  start_x11({1600, 1000});
  create_directory(scratch / "cellglass");
  scratch.write("cellglass/preferences.toml", "version = 1\n[window]\nwidth = 800\nheight = 500\n");
  open_melt();
  expect_to_show({.size = {800, 500}, .scale = 0.8F});
  for (const GuiOptions& shot :
       {GuiOptions{.size = {1400, 800}, .scale = 1}, GuiOptions{.size = {1000, 620}, .scale = 0.8F}}) {
    xdotool({"search", "--name", "Cellglass: ", "windowsize", std::to_string(shot.size.width),
             std::to_string(shot.size.height)});
    expect_to_show(shot);
  }
  expect_f11_to_fill_1600x1000({.size = {1000, 620}, .scale = 0.8F});
  EXPECT_EQ(remembered_size(), (Size{1000, 620}));
}

TEST_F(RealWindow, At192DpiTheTypeIsDoubledAndTheWindowFitsTheDesktop) {
  NEEDS(can_run({"xprop", "-version"}), "xprop");
  start_x11({1600, 1000});
  set_dpi_192();
  open_melt();
  const GuiOptions doubled{.size = {1600, 1000}, .scale = 2 * 0.8F};
  expect_to_show(doubled);
  expect_f11_to_fill_1600x1000(doubled);
  EXPECT_EQ(remembered_size(), (Size{800, 500})) << "in points";
}

TEST_F(RealWindow, AtWaylandScale2TheTypeIsDoubledAndTheWindowFitsTheDesktop) {
  NEEDS(can_run({"weston", "--version"}), "Weston");
  start_wayland({1600, 1000}, 2);
  open_melt();
  const GuiOptions doubled{.size = {1360, 850}, .scale = 0.8F, .density = 2};
  expect_to_show(doubled);
  expect_f11_to_fill_1600x1000(doubled);
  EXPECT_EQ(remembered_size(), (Size{680, 425})) << "in points";
}

/// Small on the disk, but with a billion lines, which take a long time to pass.
Path endless_trajectory(const Scratch& scratch) {
  const Path piece = scratch / "piece.gz";
  gzFile file = gzopen(piece.c_str(), "wb");
  for (int line = 0; line < 100'000; ++line) {
    if (line % 1000 == 0) gzputs(file, "1000\n\n");
    gzprintf(file, "A %d %d %d\n", line % 10, line / 10 % 10, line / 100 % 10);
  }
  gzclose(file);
  const std::string packed = read_file(piece, 1 << 20);
  std::string whole;
  for (int copy = 0; copy < 10'000; ++copy) whole += packed;
  return scratch.write("endless.xyz.gz", whole);
}

TEST_F(RealWindow, ASignalStopsAFileBeingRead) {
  start_x11({800, 500});
  const Path path = endless_trajectory(scratch);
  for (const auto& [signal, frame] : {std::pair{SIGINT, "999999"}, {SIGTERM, "0"}, {SIGHUP, "999999"}}) {
    open({path, "--frame", frame, "--backend", "cpu"});
    EXPECT_EQ(viewer->stop_promptly(signal).status, 0);
    ASSERT_TRUE(eventually([&] { return window_in(screen()).size.width == 0; }));
  }
}

TEST(SessionThatWaitsForAFile, GivesUpWhenItIsToldTo) {
  NEEDS_GL();
  const Scratch scratch;
  TestApp app(load_scene(endless_trajectory(scratch)), {.backend = BackendChoice::cpu});
  int asked = 0;
  app.viewer.stops_waiting = [&] { return ++asked > 2; };
  app.viewer.update(Pace::exact);
  EXPECT_EQ(asked, 3);
  EXPECT_EQ(app.state.playback.frames, 0) << "they are still being counted";
}

TEST_F(RealWindow, ASliderAClickAndAKeyEachHaveTheirEffect) {
  ImVec2 slider;
  ImVec2 middle;
  {
    TestApp rehearsal(small("melt"), {.backend = BackendChoice::cpu});  // the same layout, to learn where things are
    rehearsal.view.show_controls = true;
    rehearsal.frames(2);
    slider = rehearsal.point_in("temperature", {0.6F, 0.5F});
    middle = rehearsal.point_in("scene", {0.5F, 0.65F});
  }
  start_x11({1280, 720});
  open({"melt", "--set", "particles=864"});
  xdotool({"key", "c"});
  const Scene before = photograph();
  EXPECT_EQ(before.recipe.settings.get("temperature"), 1.44);
  EXPECT_EQ(before.display.get("selected"), -1);
  EXPECT_EQ(decode_png(scratch / "cellglass-001.png").size, (Size{1920, 1080}));

  click(slider);
  click(middle);
  const Scene after = photograph();
  EXPECT_NEAR(after.recipe.settings.get("temperature"), 3, 0.15);
  EXPECT_GE(after.display.get("selected"), 0);

  viewer->stop();
  EXPECT_EQ(viewer->process.finish().status, 0);
  EXPECT_EQ(read_preferences(scratch / "cellglass/preferences.toml").settings.get("width"), 1280);
}

TEST_F(RealWindow, PausedAndLeftAloneItUsesNextToNoCpuAndStillWakes) {
  start_x11({800, 500});
  open_melt();
  // The share of a core that all its threads use.
  const auto load_over = [&](double seconds) {
    const double before = viewer->cpu_seconds();
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    return (viewer->cpu_seconds() - before) / seconds;
  };
  const auto falls_asleep = [&] { return eventually([&] { return load_over(1) < 0.025; }); };
  EXPECT_GT(load_over(0.5), 0.05) << "while it plays";
  xdotool({"key", "space"});
  ASSERT_TRUE(falls_asleep());

  const Image asleep = screen();
  xdotool({"key", "period"});
  EXPECT_TRUE(eventually([&] { return screen().pixels != asleep.pixels; }));
  ASSERT_TRUE(falls_asleep());
  xdotool({"search", "--name", "Cellglass: ", "windowsize", "700", "450"});
  EXPECT_TRUE(eventually([&] { return window_in(screen()).size == Size{700, 450}; }));
  ASSERT_TRUE(falls_asleep());
  EXPECT_EQ(viewer->stop_promptly(SIGTERM).status, 0);
}

TEST_F(RealWindow, AClickerTurnsALessonsPages) {
  start_x11({1280, 720});
  open({"choosing-the-cell-size"});
  xdotool({"key", "F11", "sleep", "0.5", "key", "Next", "sleep", "0.5"});
  EXPECT_EQ(photograph().recipe.settings.get("cell_size"), 2);
  xdotool({"key", "Prior", "sleep", "0.5"});
  EXPECT_EQ(photograph().recipe.settings.get("cell_size"), 1);
}

TEST_F(RealWindow, ClosingWhileRecordingLeavesAPlayableClip) {
  NEEDS_FFMPEG();
  start_x11({1280, 720});
  open({"bins-2d"});
  xdotool({"key", "v"});
  ASSERT_TRUE(eventually([&] { return exists(scratch / "cellglass-001.mp4"); }));
  viewer->stop();
  EXPECT_THAT(viewer->process.finish().errors, testing::HasSubstr("cellglass-001.mp4"));
  EXPECT_THAT(probe(scratch / "cellglass-001.mp4"), testing::MatchesRegex("h264,1920,1080,yuv420p,[1-9][0-9]*"));
}

}  // namespace
}  // namespace cellglass
