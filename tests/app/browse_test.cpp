// The gallery, the keys, the list of commands and the shared slider.
#include "app/panels/browse/actions.hpp"
#include "app/panels/browse/thumbnails.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/viewer/catalogue.hpp"
#include "tests/app/support.hpp"
#include "tests/app/text_audit.hpp"

namespace cellglass {
namespace {

/// Small, paused, and with a keyboard.
struct BrowsingApp : TestApp {
  BrowsingApp() : TestApp(load_scene("bins-2d"), {.backend = BackendChoice::cpu, .threads = 1}) {
    options = {.size = {800, 450}, .scale = 0.6F};
    pause();
    frames(1);
  }

  void press(ImGuiKey key, bool ctrl = false) {
    for (const bool down : {true, false}) {
      input().AddKeyEvent(ImGuiMod_Ctrl, ctrl && down);
      input().AddKeyEvent(key, down);
      frames(1);
    }
  }
  void type(const char* letters) {
    input().AddInputCharactersUTF8(letters);
    frames(2);
  }
  void open_search() {
    press(ImGuiKey_K, true);
    frames(1);
  }
};

std::vector<std::string> titles_matching(std::string_view search) {
  std::vector<std::string> titles;
  for (const Action* action : actions_matching(search)) titles.push_back(action->title);
  return titles;
}

TEST(Gallery, EveryBuiltInHasWordsASmallThumbnailAndACommand) {
  const Catalogue catalogue = read_catalogue(panel_names());
  std::size_t count = 0;
  for (const auto* entries : {&catalogue.scenes, &catalogue.lessons}) {
    for (const CatalogueEntry& entry : *entries) {
      SCOPED_TRACE(entry.name);
      ++count;
      EXPECT_FALSE(entry.description.empty());
      EXPECT_THAT(titles_matching(entry.title), testing::Contains("Open " + entry.title));
      const Image thumbnail = thumbnail_of(entry.name).value_or(Image());
      EXPECT_EQ(thumbnail.size, (Size{320, 180})) << "add it to docs/make-pictures";
      EXPECT_GT(std::set(thumbnail.pixels.begin(), thumbnail.pixels.end()).size(), 50) << "it is blank";
    }
  }
  EXPECT_GE(count, 19);
  EXPECT_FALSE(thumbnail_of("no-such-scene"));
  std::error_code no_source;
  for (const auto& file : std::filesystem::directory_iterator(CELLGLASS_SOURCE_DIR "/assets/thumbnails", no_source))
    EXPECT_LT(file.file_size(), 26'000) << file;
}

TEST(Gallery, AClickOnACardOpensIt) {
  NEEDS_GL();
  BrowsingApp app;
  app.press(ImGuiKey_G);
  ASSERT_TRUE(is_on_show(app.view, "gallery"));
  EXPECT_THAT(TextAudit().faults, testing::IsEmpty());
  app.click(app.point_in("card crystal-2d", {0.5F, 0.3F}));
  EXPECT_EQ(app.snapshot.scene.title, "Crystal in 2D");
  EXPECT_FALSE(is_on_show(app.view, "gallery"));
}

TEST(CommandList, NoTwoShareAKeyOrATitleAndTheManualListsThem) {
  std::set<ImGuiKeyChord> chords;
  std::set<std::string> titles;
  for (const Action& action : all_actions()) {
    EXPECT_TRUE(titles.insert(action.title).second) << action.title;
    EXPECT_TRUE(action.key.chord == ImGuiKey_None || chords.insert(action.key.chord).second) << action.title;
  }
  EXPECT_THAT(titles, testing::IsSupersetOf({"Toggle trails", "Toggle cut away", "Show Race"}));
  EXPECT_EQ(titles_matching(" OPEN hourgl ").at(0), "Open Hourglass");
  EXPECT_EQ(titles_matching("screenshot").at(0), "Save a PNG");
  EXPECT_EQ(titles_matching("race").at(0), "Race workspace");
  EXPECT_THAT(titles_matching("zzz"), testing::IsEmpty());
  const Path page = CELLGLASS_SOURCE_DIR "/docs/keys.md";
  if (exists(page.parent_path())) {
    EXPECT_EQ(read_file(page, 1 << 20), run_program({"list", "--keys"}).output);
  }
}

TEST(CommandList, TypingFiltersTheArrowsChooseAndEnterRuns) {
  NEEDS_GL();
  BrowsingApp app;
  app.open_search();
  EXPECT_EQ(app.snapshot.next_stage, 0) << "Ctrl+K is not K";
  EXPECT_THAT(TextAudit().faults, testing::IsEmpty());
  app.type("toggle");
  app.press(ImGuiKey_Space);
  EXPECT_FALSE(app.snapshot.playing) << "the field has the keyboard";
  const Action& third = *actions_matching("toggle").at(2);
  ASSERT_EQ(third.title, "Toggle isolate");
  for (const ImGuiKey key : {ImGuiKey_DownArrow, ImGuiKey_DownArrow, ImGuiKey_Enter}) app.press(key);
  EXPECT_EQ(app.parameter("isolate").value, 0);
  EXPECT_FALSE(is_on_show(app.view, "keys"));

  app.set("selected", 3);
  app.type("?");
  app.frames(1);
  EXPECT_TRUE(is_on_show(app.view, "keys"));
  EXPECT_EQ(app.view.browse.search, "");
  app.press(ImGuiKey_Escape);
  EXPECT_FALSE(is_on_show(app.view, "keys"));
  EXPECT_EQ(app.parameter("selected").value, 3) << "Esc only closed the list";

  app.set("zoom", 5);
  app.set("pan_y", 0.3);
  for (const ImGuiKey key : {ImGuiKey_F, ImGuiKey_O, ImGuiKey_I, ImGuiKey_Escape}) app.press(key);
  for (const auto& [name, value] :
       {std::pair{"zoom", 1}, {"pan_y", 0}, {"orthographic", 1}, {"isolate", 1}, {"selected", -1}})
    EXPECT_EQ(app.parameter(name).value, value) << name;
}

TEST(Slider, NothingSolidCrossesItsDigits) {
  NEEDS_GL();
  BrowsingApp app;
  const Range range = app.parameter("temperature").slider;
  app.set("temperature", (range.low + range.high) / 2);  // half way along, under the digits
  app.options = {.size = {400, 1400}, .alone = &panel_named("controls")};
  app.frames(2);
  const Image picture = app.picture(app.options.alone);
  const auto pixel = [&](ImVec2 shares) {
    const ImVec2 point = app.point_in("temperature", shares);
    const std::size_t at = 4 * ((1399 - static_cast<std::size_t>(point.y)) * 400 + static_cast<std::size_t>(point.x));
    return glm::vec3(picture.pixels.at(at), picture.pixels.at(at + 1), picture.pixels.at(at + 2)) / 255.0F;
  };
  const Palette& colours = palette(true);
  EXPECT_LT(length(pixel({0.47F, 0.96F}) - glm::vec3(colours.accent)), 0.02) << "the line runs up to the value";
  EXPECT_LT(length(pixel({0.53F, 0.96F}) - glm::vec3(colours.field)), 0.02);
  for (int percent = 40; percent < 60; ++percent)
    EXPECT_LT(length(pixel({0.01F * static_cast<float>(percent), 0.17F}) - glm::vec3(colours.field)), 0.2) << percent;
}

}  // namespace
}  // namespace cellglass
