#include "app/session/measurements.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Lessons);

TEST_P(Lessons, EachPlaysToItsEndWithEveryQuotedFigureMeasured) {
  NEEDS_GL();
  TestApp app(load_scene("bins-2d"), options());
  app.options = {.size = {680, 383}, .scale = 0.5, .supersample = 0.1F, .lays_out_only = true};
  for (const std::string& name : built_in_lessons()) {
    app.viewer.apply(command::OpenPath{name});
    ASSERT_NE(app.viewer.lesson(), nullptr) << name;
    const LessonPlayer& player = *app.viewer.lesson();
    app.viewer.apply(command::AdvanceLessonByItself{});
    for (std::size_t step = 0; step < player.lesson().steps.size(); ++step) {
      ASSERT_EQ(player.index(), step) << name;
      const double hold = player.step().hold;
      app.frames(2, 0.4 * hold);
      app.viewer.refresh();
      EXPECT_EQ(app.complaint(), "") << name << ", step " << step;
      const LessonStatus& shown = app.state.lesson.value();
      EXPECT_THAT(shown.words.caption, testing::Not(testing::HasSubstr("–"))) << name << ", step " << step;
      EXPECT_TRUE(!shown.question || shown.question->verdict.value().is_settled) << name << ", step " << step;
      app.frames(1, hold);
    }
    EXPECT_GT(player.duration(), 85) << name;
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

}  // namespace
}  // namespace cellglass
