// What keeps a paused window drawing.
#include "app/window/wakefulness.hpp"

#include "app/lessons/lesson.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST(Wakefulness, AWindowSleepsOnlyOnceNothingMoves) {
  NEEDS_GL();
  const HeadlessContext context;
  Application app(load_scene("bins-2d"), Machine({.backend = BackendChoice::cpu, .threads = 1}));
  Viewer& viewer = app.viewer;
  Wakefulness wakefulness;
  constexpr int never = 80;
  const auto frames_to_sleep = [&](int animated = 0) {
    wakefulness.wake();
    int frames = 0;
    for (; frames < never && !wakefulness.may_sleep(); ++frames) {
      viewer.update(Pace::live, 0.1);
      app.view.is_animating = frames < animated;
      wakefulness.follow(app, 0.1);
    }
    return frames;
  };
  EXPECT_EQ(frames_to_sleep(), never) << "playing";
  viewer.submit(command::Play{false});
  const int least = frames_to_sleep();
  EXPECT_LT(least, 8);
  EXPECT_EQ(frames_to_sleep(10), least + 10);

  viewer.submit(command::Set{"selected", 3});
  viewer.submit(command::Set{"follow", 1});
  EXPECT_LT(frames_to_sleep(), never);
  EXPECT_GT(viewer.state().focus.blend, 0.999) << "the camera has arrived";
  viewer.submit(command::Turntable{});
  EXPECT_EQ(frames_to_sleep(), never);
  viewer.submit(command::Turntable{false});

  viewer.notify("Saved");
  EXPECT_FALSE(viewer.rest(1));
  EXPECT_TRUE(viewer.rest(10));
  frames_to_sleep();
  EXPECT_FALSE(viewer.state().notice);
  viewer.notify("Failed", true);
  EXPECT_FALSE(viewer.rest(100));

  viewer.apply(command::StartLesson{std::make_shared<const Lesson>(
      parse_lesson("version = 1\n[[step]]\nscene = 'bins-2d'\nplay = false\nhold = 2\nramp = { slice = 0.1 }\n"
                   "[[step]]\nplay = false\nhold = 2\n[[step]]\nplay = false\n",
                   "lesson.toml", {}))});
  EXPECT_LT(frames_to_sleep(), never);
  EXPECT_EQ(viewer.state().display.get("slice"), 0.1);
  viewer.submit(command::AdvanceLessonByItself{});
  EXPECT_LT(frames_to_sleep(), never);
  EXPECT_EQ(viewer.lesson()->index(), 2);

  const Scratch scratch;
  viewer.submit(command::Save{command::Save::What::particles, scratch / "saved.xyz"});
  EXPECT_FALSE(viewer.is_at_rest());
  viewer.update(Pace::live);
  EXPECT_FALSE(viewer.is_at_rest()) << "until the job has been collected";
  EXPECT_TRUE(eventually([&] { return frames_to_sleep() < never; }));
  EXPECT_TRUE(exists(scratch / "saved.xyz"));
}

}  // namespace
}  // namespace cellglass
