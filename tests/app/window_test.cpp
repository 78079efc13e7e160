// The real window, under Xvfb, driven by xdotool.
#include <csignal>

#include "tests/app/support.hpp"

namespace cellglass {
namespace {

/// A program that is stopped when it goes out of scope.
struct Background {
  Process process;

  explicit Background(Words command) : process(std::move(command)) {}
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() { stop(); }
  void stop() const {
    if (process.id() > 0) kill(process.id(), SIGTERM);
  }
};

class RealWindow : public testing::Test {
 protected:
  void SetUp() override {
    NEEDS(can_run({"Xvfb", "-help"}) && can_run({"xdotool", "version"}), "Xvfb or xdotool");
    NEEDS_GL();
    // Without -noreset, Xvfb restarts whenever its last client leaves, and drops any that is just connecting.
    server_ = std::make_unique<Background>(
        Words{"sh", "-c", R"(exec Xvfb -displayfd 3 -noreset -nolisten tcp -screen 0 1280x720x24 3>"$0")",
              scratch / "display"});
    ASSERT_TRUE(
        eventually([&] { return exists(scratch / "display") && read_file(scratch / "display", 99).ends_with('\n'); }));
    environment_ = {"env",
                    "-C",
                    scratch.path(),
                    "-u",
                    "WAYLAND_DISPLAY",
                    "XDG_CONFIG_HOME=" + scratch.path().string(),
                    "DISPLAY=:" + std::to_string(std::stoi(read_file(scratch / "display", 99)))};
  }

  void open(const Words& arguments) {
    viewer = std::make_unique<Background>(environment_ + Words{program()} + arguments);
    if (!eventually([&] { return xdotool({"search", "--name", "Cellglass: "}).status == 0; })) {
      viewer->stop();
      throw Error("no window appeared; the viewer said: " + viewer->process.finish().errors);
    }
    xdotool({"search", "--name", "Cellglass: ", "windowfocus", "--sync", "mousemove", "640", "710"});
  }

  Process::Outcome xdotool(const Words& arguments) const {
    return Process(environment_ + Words{"xdotool"} + arguments).finish();
  }

  void click(ImVec2 point) const {
    xdotool({"mousemove", std::to_string(std::lround(point.x)), std::to_string(std::lround(point.y)), "sleep", "0.4",
             "mousedown", "1", "sleep", "0.4", "mouseup", "1", "sleep", "0.6"});
  }

  /// Presses P, and returns the scene that the PNG carries.
  Scene photograph() {
    const Path path = unused_path(scratch.path(), "cellglass", ".png");
    xdotool({"key", "p"});
    EXPECT_TRUE(eventually([&] { return exists(path); }));
    return load_scene_or_png(path);
  }

  Scratch scratch;

 private:
  Words environment_;
  std::unique_ptr<Background> server_;

 protected:
  std::unique_ptr<Background> viewer;  ///< after the server, so that it closes first
};

TEST_F(RealWindow, ASliderAClickAndAKeyEachHaveTheirEffect) {
  ImVec2 slider;
  ImVec2 middle;
  {
    Viewer rehearsal(small("melt"), {.backend = BackendChoice::cpu});  // the same layout, to learn where things are
    rehearsal.frames(2);
    slider = rehearsal.point_in("temperature", {0.6F, 0.5F});
    middle = rehearsal.point_in("scene", {0.5F, 0.65F});
  }
  open({"melt", "--set", "particles=864"});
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

TEST_F(RealWindow, AClickerTurnsALessonsPages) {
  open({"choosing-the-cell-size"});
  xdotool({"key", "F11", "sleep", "0.5", "key", "Next", "sleep", "0.5"});
  EXPECT_EQ(photograph().recipe.settings.get("cell_size"), 2);
  xdotool({"key", "Prior", "sleep", "0.5"});
  EXPECT_EQ(photograph().recipe.settings.get("cell_size"), 1);
}

TEST_F(RealWindow, ClosingWhileRecordingLeavesAPlayableClip) {
  NEEDS_FFMPEG();
  open({"bins-2d"});
  xdotool({"key", "v"});
  ASSERT_TRUE(eventually([&] { return exists(scratch / "cellglass-001.mp4"); }));
  viewer->stop();
  EXPECT_THAT(viewer->process.finish().errors, testing::HasSubstr("cellglass-001.mp4"));
  EXPECT_THAT(probe(scratch / "cellglass-001.mp4"), testing::MatchesRegex("h264,1920,1080,yuv420p,[1-9][0-9]*"));
}

}  // namespace
}  // namespace cellglass
