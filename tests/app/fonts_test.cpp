// Text in scripts that the built-in type lacks. The expected forms and orders are those of the Unicode standard.
#include <set>

#include "app/panels/widgets/shaping.hpp"
#include "tests/app/desktop.hpp"

namespace cellglass {
namespace {

bool has_fonts_for(std::u32string_view characters) {
  SystemFonts fonts;
  return std::ranges::all_of(characters, [&](char32_t c) { return fonts.draw(c, 16, false).has_value(); });
}

class Captions : public testing::Test {
 protected:
  void SetUp() override {
    NEEDS_GL();
    app = std::make_unique<TestApp>(load_scene("bins-2d"), DeviceOptions{.backend = BackendChoice::cpu});
    app->options = {.size = {400, 200}};
  }

  std::vector<std::uint8_t> drawn(const std::string& caption) {
    app->view.caption = caption;
    const Image picture = app->picture(&panel_named("scene"));
    return colours_in(picture, {0, 170, {400, 30}});
  }

  /// Within a frame, where there is a font to measure with.
  std::string shaped_in_frame(std::string_view words, float wrap_width = 0) {
    drawn("");
    ImGui::NewFrame();
    std::string result = shaped(words, wrap_width);
    ImGui::EndFrame();
    return result;
  }

  std::unique_ptr<TestApp> app;
};

TEST_F(Captions, TakeMissingGlyphsFromTheSystemsFonts) {
  NEEDS(has_fonts_for(U"中一ب∇𝔸"), "a font for Chinese, Arabic and mathematics");
  std::set<std::vector<std::uint8_t>> pictures;
  for (const char* caption : {" ", "\uFFFD", "中", "一", "ب", "∇", "𝔸"})
    EXPECT_TRUE(pictures.insert(drawn(caption)).second) << caption;
  EXPECT_FALSE(app->state.notice);

  const Glyph stroke = SystemFonts().draw(U'一', 40, false).value_or(Glyph());
  EXPECT_EQ(stroke.advance, 40) << "an ideograph is one em wide";
  EXPECT_GT(stroke.size.width, 4 * stroke.size.height);
}

TEST_F(Captions, NameWhatNoFontHasOnce) {
  drawn("a\u0378b\U000EFFFDc\u0378");  // not assigned to any character
  EXPECT_THAT(app->state.notice.value_or(Notice()).text, testing::HasSubstr("draw U+0378, U+EFFFD:"));
  app->viewer.apply(command::DismissNotice());
  app->options.scale = 2;
  drawn("\u0378");
  EXPECT_FALSE(app->state.notice);

  const Scratch scratch;
  const Process::Outcome outcome = run_program(
      {"record", "bins-2d", "--out", scratch / "a.png", "--size", "320x180", "--frames", "1", "--caption", "\u0378"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.errors, testing::HasSubstr("warning: Cannot draw U+0378:"));
}

TEST_F(Captions, JoinArabicAndReadFromTheRight) {
  EXPECT_EQ(shaped_in_frame("\u0628\u064A\u062A"), "\uFE96\uFEF4\uFE91") << "final teh, medial yeh, initial beh";
  EXPECT_EQ(shaped_in_frame("\u05D0 (12) \u05D1"), "\u05D1 (12) \u05D0");
  EXPECT_EQ(shaped_in_frame("/tmp/\u05D0\u05D1.xyz\n\ne\u0301"), "/tmp/\u05D1\u05D0.xyz\n\n\u00E9");
  EXPECT_EQ(shaped_in_frame("caf\xE9"), "caf\xE9") << "what is not UTF-8 is left to ImGui";
}

TEST_F(Captions, FromTheRightWrapWithTheirFirstWordsOnTop) {
  EXPECT_THAT(shaped_in_frame("\u05D0\u05D0\u05D0\u05D1 \u05D2\u05D2\u05D2\u05D3", 52),
              testing::MatchesRegex(" *\u05D1\u05D0\u05D0\u05D0\n *\u05D3\u05D2\u05D2\u05D2"));
}

TEST_F(Captions, AndPanelsOfOurOwnNeedNoSystemFont) {
  app->options = {.size = {680, 383}, .scale = 0.5};
  app->viewer.apply(open_command(small("melt", {{"particles", "256"}})));
  for (const Panel& tab : tab_panels()) {
    app->view.tab = tab.name;
    if (app->view.tab != "files") app->frames(2);
  }
  for (const std::string& name : built_in_lessons()) {
    for (const LessonStep& step : load_lesson(name, panel_names()).steps) {
      app->view.caption += step.caption + step.task;
    }
  }
  app->frames(1);
  EXPECT_FALSE(app->gui.fonts().has_read_system_fonts());
}

}  // namespace
}  // namespace cellglass
