// No text is cut off or lies on other text, and each workspace's subject has half of the window.
#include <set>

#include "app/panels/layout/workspaces.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "tests/app/support.hpp"
#include "tests/app/text_audit.hpp"

namespace cellglass {
namespace {

/// Lays real frames out, with a tiny picture and no pixels for the panels, and audits them.
struct Proofreader : TestApp {
  std::set<std::string> told;

  explicit Proofreader(Scene scene) : TestApp(std::move(scene), {.backend = BackendChoice::cpu}) {
    use_screen({1280, 720}, 1280.0F / 1360);
  }

  void use_screen(Size size, float scale, float density = 1) {
    options = {.size = size, .scale = scale, .supersample = 0.04F, .density = density, .lays_out_only = true};
  }

  void step(int count = 1) {
    for (int k = 0; k < count; ++k) viewer.update(Pace::exact);
  }

  TextAudit audit() {
    viewer.refresh();
    for (int turn = 0; turn < 3; ++turn) gui.draw(app, options);  // tables and scrollbars take two to settle
    return {};
  }

  /// Lists are as long as what they list. Everything else fits, unless the window is small.
  void expect_legible(const std::string& where, bool must_fit = true) {
    const TextAudit found = audit();
    std::vector<std::string> faults = found.faults;
    for (const std::string& region : found.scrolling) {
      constexpr std::array lists{"controls", "code",      "gallery", "keys", "memory",
                                 "lessons",  "statement", "marks",   "swap", "author"};
      if (must_fit && region.find('/') == std::string::npos && std::ranges::count(lists, region) == 0)
        faults.push_back(region + " does not fit, and has to be scrolled");
    }
    std::erase_if(faults, [&](const std::string& fault) { return !told.insert(fault).second; });
    EXPECT_TRUE(faults.empty()) << where << ": " << joined(faults);
  }

  float share_of_window(std::initializer_list<const char*> panels) const {
    float area = 0;
    for (const char* panel : panels) area += view.places.at(panel).size.x * view.places.at(panel).size.y;
    return area / static_cast<float>(options.size.width * options.size.height);
  }

  float share_of_pane(const Pane& pane) const {
    if (!pane.parts.empty()) return share_of_pane(pane.parts[0]) + share_of_pane(pane.parts[1]);
    const std::string panel = panel_in(view, pane);
    return panel.empty() ? 0 : share_of_window({panel.c_str()});
  }

  float share_of_subject() const {
    const std::string_view workspace = current_workspace(view).name;
    return workspace == "step"                          ? share_of_window({"scene", "step"})
           : workspace == "lab" || workspace == "warps" ? share_of_pane(pane_on_show(view).parts[0])
           : workspace == "race"                        ? share_of_window({"race"})
                                                        : share_of_window({"scene"});
  }

  /// Each workspace with each panel that it offers, several of them changing at once.
  void expect_workspaces_legible(const std::string& where, bool must_fit = true) {
    for (const WorkspacePlan& plan : workspace_plans()) {
      switch_workspace(view, plan.name);
      std::set<std::string> seen;
      for (const Panel& panel : all_panels()) {
        if (group_with(plan.root, panel.name) == nullptr || seen.contains(panel.name)) continue;
        show_panel(view, panel.name);
        for (const std::string& name : panels_on_show(view)) seen.insert(name);
        expect_legible(std::format("{}, {}, {}", where, plan.name, panel.name), must_fit);
      }
    }
  }

  void expect_tools_legible(const std::string& where, bool must_fit = true) {
    switch_workspace(view, "explore");
    view.show_controls = true;
    for (const std::string& tool : tools_pane().parts[1].panels) {
      show_panel(view, tool);
      expect_legible(std::format("{}, {}", where, tool), must_fit);
    }
    view.show_controls = false;
    return_to_workspace(view);
  }

  void run_race() {
    viewer.apply(command::StartRace{});
    while (state.race.running) step();
  }
};

Scene busy_melt() {
  return small("melt", {{"particles", "500"}, {"steps_per_frame", "1"}, {"ranks", "6"}, {"quantity_2", "neighbours"}});
}

void draw_planted_faults(Context& /*context*/) {
  text("Nothing is wrong with this line.");
  {
    const Region narrow("narrow", {em(4), em(2)}, no_scrolling);
    text("Wider than its place");
  }
  {
    const Region low("low", {em(20), em(1)}, no_scrolling);
    text("This line is seen.");
    text("This one is not drawn at all.");
  }
  {
    const Region list("list", {em(20), em(1.7F)});
    for (int line = 0; line < 5; ++line) text("A list may scroll.");
  }
  ImGui::Button("WWWWWWWW", {em(2.6F), 0});
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  text("underneath");
  ImGui::GetWindowDrawList()->AddText(corner + ImVec2(em(2), em(0.2F)), IM_COL32_WHITE, "on top");
}

TEST(Legibility, TheAuditFindsPlantedFaultsAndNothingElse) {
  NEEDS_GL();
  using testing::ContainsRegex;
  Proofreader app(small("melt", {{"particles", "256"}}));
  const Panel planted{"planted", "Planted", "", draw_planted_faults};
  app.options.alone = &planted;
  const TextAudit audit = app.audit();
  EXPECT_THAT(audit.faults, testing::UnorderedElementsAre(
                                ContainsRegex("'Wider.* is cut off"), ContainsRegex("narrow holds .* its width"),
                                ContainsRegex("low holds .* its height"), ContainsRegex("'W+' in planted is cut off"),
                                "'on top' in planted lies on 'underneath' in planted"));
  EXPECT_THAT(audit.scrolling, testing::ElementsAre("planted/list"));
}

TEST(Legibility, EverySubjectHasHalfOfTheWindowEvenAtFirstLaunch) {
  NEEDS_GL();
  Proofreader app(busy_melt());
  app.viewer.apply(command::SetPreference{"offer_lesson", 1});
  for (const std::string& workspace : workspace_names()) {
    switch_workspace(app.view, workspace);
    app.expect_legible(workspace);
    EXPECT_GE(app.share_of_subject(), 0.5) << workspace;
  }
}

TEST(Legibility, EveryPanelInEveryPlace) {
  NEEDS_GL();
  Proofreader app(busy_melt());
  app.step(3);
  app.expect_workspaces_legible("melt");
  app.expect_tools_legible("melt");
  app.set("selected", 250);
  app.choose("kernels", "plain");
  app.step(2);
  app.run_race();
  app.expect_workspaces_legible("selected");
  switch_workspace(app.view, "explore");
  for (const Panel& panel : all_panels()) {
    toggle_maximised(app.view, panel.name);
    app.expect_legible(std::format("maximised {}", panel.name));
  }
}

TEST(Legibility, EveryStructure) {
  NEEDS_GL();
  Proofreader app(busy_melt());
  app.set("selected", 250);
  for (const std::string& structure : structure_names()) {
    app.choose("structure", structure);
    app.step(2);
    for (const char* workspace : {"explore", "present"}) {
      switch_workspace(app.view, workspace);
      show_panel(app.view, "structure");
      app.expect_legible(std::format("{}, {}", structure, workspace));
    }
    app.viewer.apply(command::RunThroughKernel{"interact"});
    switch_workspace(app.view, "step");
    app.expect_legible(structure + ", step");
    app.play();
  }
}

TEST(Legibility, EveryScene) {
  NEEDS_GL();
  Proofreader app(load_scene("bins-2d"));
  for (const std::string& name : built_in_scenes()) {
    app.viewer.apply(open_command(name == "bins-2d" ? load_scene(name) : small(name, {{"steps_per_frame", "1"}})));
    app.play();
    app.step(2);
    for (const auto& [workspace, panel] :
         {std::pair{"explore", "counts"}, {"explore", "plots"}, {"step", "step"}, {"present", "plots"}}) {
      switch_workspace(app.view, workspace);
      show_panel(app.view, panel);
      app.view.show_controls = panel == std::string_view("counts");
      app.expect_legible(std::format("{}, {}, {}", name, workspace, panel));
    }
  }
}

TEST(Legibility, EveryStepOfEveryLessonWithHalfOfTheWindowForItsSubject) {
  NEEDS_GL();
  Proofreader app(load_scene("bins-2d"));
  for (const std::string& name : built_in_lessons()) {
    app.viewer.apply(command::OpenPath{name});
    for (std::size_t step = 0; step < app.viewer.lesson()->lesson().steps.size(); ++step) {
      if (step > 0) app.viewer.apply(command::GoToLessonStep{step});
      const std::string where = std::format("{}, step {}", name, step + 1);
      if (app.viewer.lesson()->step().question) {
        app.expect_legible(where + ", asking");
        app.viewer.apply(command::Answer{"1"});
      }
      app.step();
      app.expect_legible(where);
      EXPECT_GE(app.share_of_subject(), 0.5) << where;
      EXPECT_EQ(current_workspace(app.view).name, app.viewer.lesson()->step().workspace) << where;
      EXPECT_TRUE(app.view.highlight.empty() || is_on_show(app.view, app.view.highlight)) << where;
    }
  }
}

TEST(Legibility, OnLargerScreensAndInTheLightTheme) {
  NEEDS_GL();
  Proofreader app(busy_melt());
  app.viewer.apply(command::SetPreference{"theme", 1});
  app.step(3);
  app.use_screen({1920, 1080}, 1);
  app.expect_workspaces_legible("1920x1080");
  app.expect_tools_legible("1920x1080");
  app.use_screen({2560, 1440}, 1280.0F / 1360, 2);
  app.expect_workspaces_legible("1280x720 at scale 2");
  app.use_screen({1920, 1080}, 0.8F, 2);
  app.expect_workspaces_legible("960x540 at scale 2", false);
  app.expect_tools_legible("960x540 at scale 2", false);
}

TEST(Legibility, PresentsTypeGrowsWithTheWindow) {
  NEEDS_GL();
  Proofreader app(busy_melt());
  switch_workspace(app.view, "present");
  app.view.caption = "From the back row";
  for (const Size size : {Size{1280, 720}, {1920, 1080}}) {
    app.use_screen(size, 0.94F);
    const TextAudit audit = app.audit();
    EXPECT_GE(audit.size_of("From the back row"), static_cast<float>(size.height) / 32);
    EXPECT_GE(audit.size_of("Neighbour bins"), static_cast<float>(size.height) / 40);
  }
}

}  // namespace
}  // namespace cellglass
