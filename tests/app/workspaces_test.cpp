// Workspaces, title rows and splitters under the mouse, and what is remembered of them.
#include "app/panels/layout/workspaces.hpp"

#include "engine/core/embedded.hpp"
#include "tests/app/support.hpp"

namespace cellglass {

std::span<const EmbeddedFile> files_saved_by_releases();

namespace {

using testing::ElementsAre;

/// It only lays frames out, so that a click costs little.
struct LaidOutApp : TestApp {
  LaidOutApp() : TestApp(small("melt", {{"particles", "256"}}), {.backend = BackendChoice::cpu}) {
    options.supersample = 0.04F;
    options.lays_out_only = true;
    pause();
    frames(2);
  }

  void press(const std::string& place) { click(point_in(place, {0.5, 0.5})); }
  std::vector<std::string> shown() const { return panels_on_show(view); }
};

Path saved_copy(const Scratch& scratch, std::string_view name) {
  return scratch.write(name, find_embedded(files_saved_by_releases(), name));
}

TEST(Workspaces, EveryPanelThatTheyListExistsAndEveryPanelCanBeShownFromAnywhere) {
  const Settings layout = default_layout();
  for (const Parameter& setting : layout.all()) {
    for (const std::string& choice : setting.choices)
      EXPECT_TRUE(setting.name == "workspace" || choice == no_panel || is_registered(choice)) << choice;
  }
  for (const std::string& workspace : workspace_names()) {
    for (const std::string& panel : panel_names()) {
      Arrangement view;
      switch_workspace(view, workspace);
      toggle_maximised(view);
      show_panel(view, panel);
      EXPECT_TRUE(is_on_show(view, panel)) << workspace << ", " << panel;
      if (group_with(workspace_named(workspace).root, panel) == nullptr) continue;
      EXPECT_EQ(current_workspace(view).name, workspace) << panel;
    }
  }
}

TEST(Workspaces, TheMouseSwitchesChoosesMaximisesAndRestores) {
  NEEDS_GL();
  LaidOutApp app;
  EXPECT_THAT(app.shown(), ElementsAre("scene", "bins", "counts", "timings"));
  app.press("title plots");
  app.press("open controls");
  EXPECT_THAT(app.shown(), ElementsAre("scene", "bins", "plots", "timings", "controls"));

  const ImVec2 before = app.view.places.at("plots").size;
  app.press("maximise plots");
  EXPECT_THAT(app.shown(), ElementsAre("plots"));
  EXPECT_GT(app.view.places.at("plots").size.x * app.view.places.at("plots").size.y, 0.9 * 1280 * 720);
  EXPECT_FALSE(app.view.places.contains("scene"));
  app.press("title plots");
  app.press("title plots");
  EXPECT_EQ(app.view.maximised, "") << "a double click restores it";
  EXPECT_EQ(app.view.places.at("plots").size, before);

  app.press("close controls");
  app.press("workspace step");
  EXPECT_THAT(app.shown(), ElementsAre("scene", "step", "code"));
  app.press("Panels");
  app.press("choose capture");
  EXPECT_THAT(app.shown(), ElementsAre("scene", "capture"));
  app.press("close capture");
  EXPECT_THAT(app.shown(), ElementsAre("scene", "step", "code"));
  app.press("workspace present");
  app.press("title bins");
  app.press("choose none");
  EXPECT_THAT(app.shown(), ElementsAre("scene"));
}

TEST(Workspaces, ALayoutComesBackAtTheNextLaunchWhateverALessonDidToIt) {
  NEEDS_GL();
  const Scratch scratch;
  LaidOutApp app;
  const float width = app.view.places.at("scene").size.x;
  const ImVec2 splitter = app.point_in("explore_scene", {0.5, 0.5});
  app.drag(splitter, splitter + ImVec2(100, 0));
  EXPECT_NEAR(app.view.places.at("scene").size.x, width + 100, 1);
  show_panel(app.view, "memory");
  show_panel(app.view, "controls");
  const std::vector<std::string> own = app.shown();

  app.viewer.apply(command::OpenPath{saved_copy(scratch, "lesson-2.toml")});
  app.frames(1);
  EXPECT_THAT(app.shown(), ElementsAre("scene", "bins", "timeline")) << "the caption takes the place of the counts";
  write_preferences(scratch / "preferences.toml", app.app.preferences());
  app.viewer.apply(command::LeaveLesson{});
  app.frames(1);
  EXPECT_EQ(app.shown(), own);

  const Application next(load_scene("bins-2d"), app.snapshot.machine, true,
                         {.preferences = read_preferences(scratch / "preferences.toml")});
  EXPECT_EQ(panels_on_show(next.view), own);
  EXPECT_EQ(next.view.layout.get("explore_scene"), app.view.layout.get("explore_scene"));
}

TEST(Workspaces, PreferencesOfVersion1OpenAsExploreAndLoseNothing) {
  const Scratch scratch;
  write_preferences(scratch / "new.toml", read_preferences(saved_copy(scratch, "preferences-1.toml")));
  EXPECT_THAT(read_file(scratch / "new.toml", 1 << 20), testing::StartsWith("version = 2\n"));
  const auto [settings, layout, recent_files] = read_preferences(scratch / "new.toml");
  EXPECT_EQ(layout.at("workspace").text(), "explore");
  EXPECT_EQ(settings.at("theme").text(), "light");
  for (const auto& [name, value] : {std::pair{"scale", 1.25}, {"offer_lesson", 0}, {"width", 1600}, {"height", 900}})
    EXPECT_EQ(settings.get(name), value) << name;
  EXPECT_THAT(recent_files, ElementsAre("/data/water.gro"));
  for (const auto& [name, moved] : {std::pair{"controls_width", 0.015},
                                    {"explore_scene", -0.025},
                                    {"explore_upper", -0.025},
                                    {"explore_top", 0.05},
                                    {"step_scene", 0.07}})
    EXPECT_NEAR(layout.get(name) - default_layout().get(name), moved, 1e-9) << name;
}

TEST(Workspaces, PreferencesOfVersion2OpenWholeAndMistakesAreNamed) {
  const Scratch scratch;
  const Preferences saved = read_preferences(saved_copy(scratch, "preferences-2.toml"));
  EXPECT_TRUE(saved.settings.get<bool>("show_controls"));
  EXPECT_EQ(saved.layout.at("workspace").text(), "present");
  EXPECT_EQ(saved.layout.at("explore_costs").text(), "timeline");
  EXPECT_EQ(saved.layout.get("explore_scene"), 0.6);
  for (const auto& [text, message] : {std::pair{"version = 2\n[layout]\nworkspace = 'stop'\n", "line 3"},
                                      {"version = 2\n[layout]\nstep_scene = 7\n", "step_scene"},
                                      {"version = 1\n[window]\nleft = 7\n", "left"}})
    EXPECT_THAT([&] { return read_preferences(scratch.write("bad.toml", text)); }, refused_with(message));
}

TEST(Workspaces, AStepOfVersion1TakesTheOneThatSuitsItsPanel) {
  for (const auto& [panel, workspace, shown] : {std::tuple{"step", "step", Words{"scene", "step", "code"}},
                                                {"race", "race", {"race", "scene"}},
                                                {"warps", "present", {"scene", "warps"}},
                                                {"controls", "present", {"scene", "controls"}},
                                                {"files", "present", {"scene", "files"}},
                                                {"", "present", {"scene"}}}) {
    Arrangement view;
    show_lesson_step(view, {.panel = panel});
    EXPECT_STREQ(current_workspace(view).name, workspace);
    EXPECT_EQ(panels_on_show(view), shown);
  }
}

TEST(Workspaces, AWrongNameIsRefusedInALessonAndOnTheCommandLine) {
  const std::string start = "version = 2\n[[step]]\nscene = 'melt'\n";
  for (const auto& [text, message] :
       {std::pair{start + "workspace = 'presnt'\n", "the nearest is 'present'"},
        {start + "panel = 'code'\nworkspace = 'race'\n", "line 5: the workspace race has no panel code; step has"}})
    EXPECT_THAT([&] { return parse_lesson(text, "l.toml", panel_names()); }, refused_with(message));
  for (const Words& command : {Words{"melt"}, Words{"record", "melt", "--out", "never.png"}}) {
    const Process::Outcome outcome = run_program(command + Words{"--workspace", "rice"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, testing::HasSubstr("the nearest is 'race'"));
  }
}

TEST(Workspaces, RecordDrawsTheOneThatIsAskedFor) {
  NEEDS_GL();
  const Scratch scratch;
  const auto picture_of = [&](const char* workspace) {
    json_from({"record", "bins-2d", "--out", scratch / "a.png", "--force", "--frames", "1", "--size", "480x270",
               "--backend", "cpu", "--workspace", workspace});
    return read_file(scratch / "a.png", 1 << 22);
  };
  const std::string present = picture_of("present");
  EXPECT_TRUE(picture_of("present") == present);
  EXPECT_FALSE(picture_of("step") == present);
}

}  // namespace
}  // namespace cellglass
