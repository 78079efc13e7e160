// Text in scripts that the built-in type lacks. The expected forms and orders are those of the Unicode standard.
#include "app/bench/bench.hpp"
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
    viewer = std::make_unique<Viewer>(load_scene("bins-2d"), DeviceOptions{.backend = BackendChoice::cpu});
    viewer->shot = {.size = {400, 200}};
  }

  std::vector<std::uint8_t> drawn(const std::string& caption) {
    viewer->view.capture.caption = caption;
    const Image picture = viewer->picture(&panel_named("scene"));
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

  std::unique_ptr<Viewer> viewer;
};

TEST_F(Captions, TakeMissingGlyphsFromTheSystemsFonts) {
  NEEDS(has_fonts_for(U"中一ب∇𝔸"), "a font for Chinese, Arabic and mathematics");
  std::set<std::vector<std::uint8_t>> pictures;
  for (const char* caption : {" ", "\uFFFD", "中", "一", "ب", "∇", "𝔸"})
    EXPECT_TRUE(pictures.insert(drawn(caption)).second) << caption;
  EXPECT_FALSE(viewer->session.notice);

  const Glyph stroke = SystemFonts().draw(U'一', 40, false).value_or(Glyph());
  EXPECT_EQ(stroke.advance, 40) << "an ideograph is one em wide";
  EXPECT_GT(stroke.size.width, 4 * stroke.size.height);
}

TEST_F(Captions, NameWhatNoFontHasOnce) {
  drawn("a\u0378b\U000EFFFDc\u0378");  // not assigned to any character
  EXPECT_THAT(viewer->session.notice.value_or(Notice()).text, testing::HasSubstr("draw U+0378, U+EFFFD:"));
  viewer->session.notice.reset();
  viewer->shot.scale = 2;
  drawn("\u0378");
  EXPECT_FALSE(viewer->session.notice);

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
  viewer->shot = {.size = {680, 383}, .scale = 0.5};
  viewer->session.open(small("melt", {{"particles", "256"}}));
  for (const Panel& tab : tab_panels()) {
    viewer->view.tab = tab.name;
    if (viewer->view.tab != "files") viewer->frames(2);
  }
  for (const std::string& name : built_in_lessons()) {
    for (const LessonStep& step : load_lesson(name).steps) {
      viewer->view.capture.caption += step.caption + step.exercise;
    }
  }
  viewer->frames(1);
  EXPECT_FALSE(viewer->screen.fonts().has_read_system_fonts());
}

}  // namespace
}  // namespace cellglass
