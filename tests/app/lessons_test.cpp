#include "app/session/measurements.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Lessons);

TEST_P(Lessons, EachPlaysToItsEndWithEveryQuotedFigureMeasured) {
  NEEDS_GL();
  TestApp app(load_scene("bins-2d"), options());
  app.options = {.size = {680, 383}, .scale = 0.5};
  for (const std::string& name : built_in_lessons()) {
    app.viewer.apply(command::OpenPath{name});
    ASSERT_NE(app.viewer.lesson(), nullptr) << name;
    const LessonPlayer& player = *app.viewer.lesson();
    app.viewer.apply(command::AdvanceLessonByItself{});
    for (std::size_t step = 0; step < player.lesson().steps.size(); ++step) {
      ASSERT_EQ(player.index(), step) << name;
      const double hold = player.step().hold;
      app.frames(4, hold / 5);
      EXPECT_EQ(app.complaint(), "") << name << ", step " << step;
      EXPECT_THAT(
          fill_in(player.step().caption, [&](std::string_view figure) { return measure(app.snapshot, figure); }),
          testing::Not(testing::HasSubstr("–")));
      app.frames(1, hold);
    }
    EXPECT_GT(player.duration(), 90) << name;
  }
}

TEST_P(Lessons, GoingBackReplaysFromTheLastScene) {
  Viewer viewer(load_scene("bins-2d"), Machine(options()));
  viewer.apply(command::StartLesson{std::make_shared<const Lesson>(
      parse_lesson("version = 1\n[[step]]\nscene = 'bins-2d'\nramp = { zoom = 2 }\n[[step]]\nkernel = 'scan'\n"
                   "[[step]]\nset = { zoom = 3 }\nkernel = 'next'\n",
                   "l.toml", {}))});
  viewer.apply(command::GoToLessonStep{2});
  EXPECT_EQ(viewer.snapshot().next_stage, 5);
  viewer.apply(command::GoToLessonStep{1});
  EXPECT_EQ(viewer.snapshot().next_stage, 4);
  EXPECT_EQ(viewer.state().display.get("zoom"), 2);
}

TEST_P(Lessons, MayNameAKernelByItsReleasedLabel) {
  Viewer viewer(load_scene("bins-2d"), Machine(options(true)));
  viewer.apply(command::StartLesson{std::make_shared<const Lesson>(
      parse_lesson("version = 1\n[[step]]\nscene = 'bins-2d'\nkernel = 'settle'\n[[step]]\ncaption = '{time:tick}'\n",
                   "l.toml", {}))});
  EXPECT_STREQ(viewer.snapshot().plain_stages.at(viewer.snapshot().last_stage.value_or(0)).label.name, "sort rows");
  viewer.apply(command::TurnLessonPage{});
  viewer.update(Pace::exact);
  EXPECT_THAT(viewer.state().lesson.value_or(LessonStatus()).words.caption, testing::EndsWith("s"));
}

TEST(LessonFiles, MistakesAreReportedWithTheirLine) {
  const std::string start = "version = 1\n[[step]]\nscene = 'melt'\n";
  for (const auto& [text, message] : {std::pair{start + "caption = '{pears}'\n",
                                                "l.toml, line 4: unknown measurement 'pears'; the nearest is 'pairs'"},
                                      {start + "[[step]]\nset = { noise = 1 }\n", "line 5: unknown parameter 'noise'"},
                                      {start + "panel = 'timing'\n", "the nearest is 'timings'"},
                                      {start + "ramp = { seed = 4 }\n", "cannot be ramped"},
                                      {"version = 1\n[[step]]\ncaption = 'x'\n", "the first step needs a scene"},
                                      {"version = 9\n", "format version 9"}}) {
    EXPECT_THAT([&] { return parse_lesson(text, "l.toml", panel_names()); }, refused_with(message));
  }
}

TEST(LessonFiles, ReadAnAccentAlikeWhetherOrNotItIsComposed) {
  const Lesson lesson = parse_lesson("version = 1\n[[step]]\nscene = 'melt'\ncaption = 'A\u030Angstro\u0308m'\n",
                                     "a.toml", panel_names());
  EXPECT_EQ(lesson.steps[0].caption, "\u00C5ngstr\u00F6m");
}

TEST(LessonFiles, StartANamedSceneOnThePlainKernelsAndCub) {
  const Scene scene = load_lesson("count-scan-fill", panel_names()).first_scene();
  EXPECT_EQ(scene.recipe.settings.at("kernels").text(), "plain");
  EXPECT_EQ(scene.display.at("method").text(), "cub");
}

TEST(LessonFiles, TakeAViewAsAStepWithItsTextUnchanged) {
  const Scratch scratch;
  Scene scene = small("hourglass", {{"yaw", "77"}});
  scene.title = R"(Sand """ \n)";
  const std::string caption = R"(The set {1, 2} is "small" \ 100%)";
  append_lesson_step(scratch / "mine.toml", load_scene("melt"), "", "", panel_names());
  append_lesson_step(scratch / "mine.toml", scene, caption, "timings", panel_names());
  const Lesson lesson = load_lesson(scratch / "mine.toml", panel_names());
  ASSERT_EQ(lesson.steps.size(), 2);
  EXPECT_EQ(format_scene(lesson.steps[1].scene.value_or(Scene())), format_scene(scene));
  EXPECT_EQ(fill_in(lesson.steps[1].caption, {}), caption);

  const Path not_a_lesson = scratch.write("scene.toml", format_scene(scene));
  EXPECT_THROW(append_lesson_step(not_a_lesson, scene, "", "", panel_names()), InputError);
  EXPECT_EQ(read_file(not_a_lesson, 1 << 20), format_scene(scene));
}

}  // namespace
}  // namespace cellglass
