#include <set>

#include "app/bench/bench.hpp"
#include "app/lessons/step_text.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "engine/core/random.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

using testing::HasSubstr;

TEST_ON_BOTH_BACKENDS(Viewers);

/// Until the end of the scope, even one that a failure cuts short.
struct WorkingFolder {
  Path home = std::filesystem::current_path();

  explicit WorkingFolder(const Path& folder) { current_path(folder); }
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;
  ~WorkingFolder() {
    std::error_code ignored;
    current_path(home, ignored);
  }
};

template <class T>
std::vector<T> from_gl(const SharedBuffers& buffers, SharedBuffers::Part part, std::size_t count) {
  std::vector<T> values(count);
  glGetNamedBufferSubData(buffers.name(part), 0, static_cast<GLsizeiptr>(count * sizeof(T)), values.data());
  return values;
}

TEST_P(Viewers, GlBuffersMatchTheEnginesCountsOnConsecutiveFrames) {
  NEEDS_GL();
  TestApp app(small("melt", {{"particles", "4000"}, {"colour_by", "neighbours"}, {"steps_per_frame", "10"}}),
              options());
  const SharedBuffers& buffers = app.app.buffers;
  EXPECT_STREQ(buffers.route(), on_gpu() ? "interop" : "CPU") << buffers.fallback_reason();
  std::set<std::vector<float>> slices;
  for (int frame = 0; frame < 6; ++frame) {
    app.viewer.update(Pace::exact);
    const Appearance picture = app.state.appearance;
    const auto spheres = from_gl<Sphere>(buffers, SharedBuffers::spheres, 4000);
    const auto texels = from_gl<float>(buffers, SharedBuffers::occupancy, picture.slice.size());

    Device& engine = app.simulation().particles().device();
    const auto positions = download(engine, app.simulation().particles().positions().current, 4000);
    const auto tallies = download(engine, app.simulation().search().tallies(), 4000);
    const auto offsets =
        download(engine, app.simulation().search().as<Counting>()->view().offsets, picture.grid.cell_count() + 1);
    for (Index i = 0; i < 4000; ++i) {
      ASSERT_EQ(spheres[i].tag / 4, positions[i].id);
      ASSERT_EQ(spheres[i].value, tallies[i].neighbours);
      ASSERT_LT(length(spheres[i].centre.as<double>() - decode(picture.box, positions[i])), 1e-5);
    }
    for (Index cell = 0; cell < picture.grid.cell_count(); ++cell) {
      const Index texel = picture.slice.texel_of(picture.grid.cell_at(cell));
      ASSERT_TRUE(texel == no_index || texels[texel] == static_cast<float>(offsets[cell + 1] - offsets[cell]));
    }
    slices.insert(texels);
  }
  EXPECT_GT(slices.size(), 2);
}

TEST_P(Viewers, WhenRegistrationFailsTheSamePictureComesThroughTheHost) {
  NEEDS_GL();
  if (!on_gpu()) GTEST_SKIP() << "the CPU has no interop to lose";
  std::vector<Image> pictures;
  for (const bool interop : {true, false}) {
    TestApp app(small("melt"), options(true), interop);
    EXPECT_THROW(Interop(std::array{987654U}, app.simulation().particles().device().backend().stream()), DeviceError);
    for (int frame = 0; frame < 3; ++frame) app.viewer.update(Pace::exact);
    pictures.push_back(app.picture(&panel_named("scene")));
    EXPECT_STREQ(app.app.buffers.route(), interop ? "interop" : "host copy");
    EXPECT_EQ(app.state.notice.has_value(), !interop);
  }
  EXPECT_TRUE(pictures[0].pixels == pictures[1].pixels);
}

TEST_P(Viewers, AClickOnAHiDpiScreenFindsItsParticle) {
  NEEDS_GL();
  TestApp app(small("crystal-2d", {{"follow", "false"}}), options());
  app.options = {.size = {1360, 766}, .scale = 0.5, .density = 2};
  app.pause();
  app.frames(2);
  EXPECT_NEAR(app.point_in("status", {1, 1}).x, 680, 5);
  app.click_particle(321);
  EXPECT_EQ(selected_in(app.state.display, app.snapshot), 321);
}

TEST_P(Viewers, AClickSelectsTheParticleUnderItAndMarksItsRealCandidates) {
  NEEDS_GL();
  TestApp app(small("crystal-2d", {{"follow", "false"}}), options());
  app.options.supersample = 2;
  app.pause();
  app.frames(2);
  app.click_particle(321);
  ASSERT_EQ(selected_in(app.state.display, app.snapshot), 321);

  app.play();
  app.frames(5);
  app.viewer.refresh();
  std::array<int, 4> roles{};
  for (const Sphere& sphere : from_gl<Sphere>(app.app.buffers, SharedBuffers::spheres, 864)) ++roles[sphere.tag % 4];
  const Tally tally = app.simulation().particles().values_by_id<Tally>("tally")[321];
  EXPECT_THAT(roles,
              testing::ElementsAre(863 - tally.candidates, tally.candidates - tally.neighbours, tally.neighbours, 1));
  EXPECT_EQ(app.snapshot.seen.summary.selection.cells_visited, 9);
}

TEST_P(Viewers, TheMouseOrbitsAndCools) {
  NEEDS_GL();
  TestApp app(small("melt"), options());
  app.pause();
  app.frames(2);
  app.drag(app.point_in("scene", {0.5, 0.5}), app.point_in("scene", {0.75, 0.5}));
  EXPECT_NEAR(app.state.display.get("yaw"), 32 - 60, 1);
  const double before = app.viewer.session().totals().kinetic;
  app.view.tool = Hand::Action::cool;
  app.click(app.point_in("scene", {0.5, 0.5}));
  EXPECT_LT(app.viewer.session().totals().kinetic, 0.95 * before);
}

TEST_P(Viewers, ATypedValueTakesEffectOnlyWhenItIsEntered) {
  NEEDS_GL();
  TestApp app(small("melt"), options());
  app.view.show_controls = true;
  app.frames(2);
  app.input().AddKeyEvent(ImGuiMod_Ctrl, true);
  app.click(app.point_in("timestep", {0.5, 0.5}));
  app.input().AddKeyEvent(ImGuiMod_Ctrl, false);
  for (const char letter : std::string_view("2e-3")) {
    app.input().AddInputCharacter(letter);
    app.frames(2);
    EXPECT_EQ(app.parameter("timestep").value, 0.005);
  }
  app.input().AddKeyEvent(ImGuiKey_Enter, true);
  app.frames(3);
  EXPECT_EQ(app.parameter("timestep").value, 0.002);
}

void press_with_ctrl(TestApp& app, ImGuiKey key) {
  for (const bool down : {true, false}) {
    app.input().AddKeyEvent(ImGuiMod_Ctrl, down);
    app.input().AddKeyEvent(key, down);
    app.frames(2);
  }
}

TEST_P(Viewers, CtrlZUndoesAWholeDragOfASliderAndCtrlYRedoesIt) {
  NEEDS_GL();
  TestApp app(small("melt"), options());
  app.pause();
  app.view.show_controls = true;
  app.frames(2);
  const auto temperature_after_drag = [&](float from, float to) {
    app.drag(app.point_in("temperature", {from, 0.5}), app.point_in("temperature", {to, 0.5}));
    return app.parameter("temperature").value;
  };
  const double first = temperature_after_drag(0.5, 0.6F);
  const double second = temperature_after_drag(0.8F, 0.9F);
  EXPECT_GT(second, first);
  for (const double expected : {first, 1.44}) {
    press_with_ctrl(app, ImGuiKey_Z);
    EXPECT_EQ(app.parameter("temperature").value, expected);
  }
  press_with_ctrl(app, ImGuiKey_Y);
  EXPECT_EQ(app.parameter("temperature").value, first);
}

TEST_P(Viewers, OnlyWhatThePanelsOnShowNeedIsRequested) {
  const Viewer viewer(small("melt", {{"structure", "sparse"}}), Machine(options()));
  const auto showing = [](const char* panel) {
    ViewState view;
    show_panel(view, panel);
    return view;
  };
  const auto request = [&](const char* panel, const Panel* alone = nullptr) {
    return request_of(showing(panel), viewer.snapshot(), viewer.state(), alone);
  };
  EXPECT_EQ(request("scene"), DataRequest());
  EXPECT_EQ(request("structure"), DataRequest{.fields = true});
  EXPECT_EQ(request("warps"), DataRequest{.warps = true});
  EXPECT_EQ(request("warps", &panel_named("plots")), DataRequest{.pair_distribution = true});

  const Viewer labelled(load_scene("bins-2d"), Machine(options()));
  EXPECT_EQ(request_of(showing("histograms"), labelled.snapshot(), labelled.state(), nullptr),
            (DataRequest{.histograms = true, .inspection = true}));
}

TEST_P(Viewers, TheCsvButtonsSaveWhatIsPlotted) {
  NEEDS_GL();
  const Scratch scratch;
  const WorkingFolder folder(scratch.path());
  TestApp app(small("melt", {{"bins", "1"}, {"quantity_1", "x"}}), options());
  for (const char* panel : {"histograms", "plots"}) {
    show_panel(app.view, panel);
    app.frames(4);
    app.click(app.point_in("CSV", {0.5, 0.5}));
  }
  EXPECT_THAT(read_file(scratch / "cellglass-histograms-001.csv", 1 << 20), HasSubstr(",864\nx,below,,,0\n"));
  EXPECT_THAT(read_file(scratch / "cellglass-plots-001.csv", 1 << 20),
              testing::AllOf(HasSubstr("\nmaxwell_boltzmann,"), HasSubstr("\ng,"), HasSubstr("\npressure,0,-5.021")))
      << "LAMMPS's -5.0197, less 0.0014 for the fewer degrees of freedom";
}

TEST_P(Viewers, EveryPanelDrawsForEveryStructureEvenWithNoParticlesOrOne) {
  NEEDS_GL();
  for (const char* count : {"0", "1", "256"}) {
    TestApp app(
        small("melt",
              {{"particles", count}, {"selected", "0"}, {"ranks", "3"}, {"quantity_2", "x"}, {"edges_2", "quantile"}}),
        options());
    app.options = {.size = {680, 383}, .scale = 0.5, .supersample = 0.1F, .lays_out_only = true};
    for (std::size_t structure = 1; structure <= structure_names().size(); ++structure) {
      app.set("structure", static_cast<double>(structure));
      app.set("overlay", static_cast<double>(structure));
      for (const Panel& panel : all_panels()) {
        // Traces and the Lab are alike for every structure with cells.
        const bool is_of_lab = can_show("lab", panel.name) || panel.request(app.snapshot).trace;
        if (is_of_lab && structure > 1 && app.snapshot.structure.has_cells) continue;
        show_panel(app.view, panel.name);
        if (structure == 1) app.viewer.refresh();
        app.frames(1);
        ASSERT_EQ(app.complaint(), "") << panel.name;
        ASSERT_EQ(glGetError(), GL_NO_ERROR) << panel.name;
      }
    }
  }
}

TEST_P(Viewers, ABlowUpPausesAndOffersTheLastGoodState) {
  NEEDS_GL();
  TestApp app(small("melt"), options());
  app.options = {.size = {680, 383}, .scale = 0.5};
  app.frames(30);
  app.set("timestep", 0.1);
  app.frames(30);
  EXPECT_THAT(app.snapshot.blow_up, HasSubstr("blew up"));
  EXPECT_FALSE(app.snapshot.playing);
  app.viewer.apply(command::ReturnToGoodState());
  app.play();
  app.frames(30);
  EXPECT_EQ(app.complaint(), "");
  EXPECT_EQ(app.parameter("timestep").value, 0.005);
}

TEST_P(Viewers, WhatCannotRunIsRefusedAndTheSceneSurvives) {
  NEEDS_GL();
  const Scratch scratch;
  TestApp app(small("melt"), options());
  const auto complaint_at = [&](Command command) {
    app.viewer.submit(std::move(command));
    app.frames(1);
    app.finish_file_task();
    return app.complaint();
  };
  EXPECT_THAT(complaint_at(command::Set{"particles", 5e8}), testing::ContainsRegex("in every step|would fit"));
  EXPECT_THAT(complaint_at(command::Set{"cutoff", 6}), HasSubstr("largest allowed"));
  EXPECT_THAT(complaint_at(command::OpenPath{scratch.write("a.xyz", "2\n\nA 0 0 0\n")}), HasSubstr("a.xyz, line 3"));
  EXPECT_EQ(app.simulation().particles().size(), 864);
  EXPECT_GT(app.snapshot.seen.clock.step, 3);
}

Notice take_notice(TestApp& app) {
  Notice notice = app.state.notice.value_or(Notice());
  app.viewer.apply(command::DismissNotice());
  return notice;
}

/// A position may be refused, which changes nothing, or blow the scene up. Otherwise it holds, and the search is right.
void check_slider_position(TestApp& app, const std::string& name, double value) {
  SCOPED_TRACE(std::format("{}: {} = {}", app.snapshot.scene.title, name, value));
  const double before = app.parameter(name).value;
  try {
    app.set(name, value);
  } catch (const InputError& error) {
    EXPECT_THAT(error.what(), testing::ContainsRegex("largest allowed"));
    value = before;
  }
  EXPECT_EQ(app.parameter(name).value, value);
  app.play();
  for (int frame = 0; frame < 2; ++frame) app.viewer.update(Pace::exact);
  EXPECT_EQ(take_notice(app).text, "");
  if (!app.snapshot.blow_up.empty()) return app.viewer.apply(command::ReturnToGoodState());
  EXPECT_TRUE(std::isfinite(app.viewer.session().totals().kinetic));
  EXPECT_TRUE(found_every_pair(app.simulation()));
}

TEST_P(Viewers, NoSliderPositionBreaksIt) {
  NEEDS_GL();
  for (const char* name : {"melt", "grains", "dam-break-2d", "flock"}) {
    const Scene scene = small(name, {{"particles", "500"}, {"steps_per_frame", "2"}});
    TestApp app(scene, options());
    for (const Parameter& parameter : scene.recipe.settings.all()) {
      if (parameter.name == "particles") continue;
      for (const double value : {parameter.slider.low, parameter.slider.high, parameter.value})
        check_slider_position(app, parameter.name, value);
    }
  }
}

TEST_P(Viewers, ShowExpectedErrorsAsNoticesAndLetBugsOut) {
  NEEDS_GL();
  const Scratch scratch;
  const WorkingFolder folder(scratch.path());
  TestApp app(load_scene("bins-2d"), options());
  const auto read_with = [&](const std::function<void()>& failure) {
    app.viewer.start(start_reading("a.xyz", [failure](const Progress&) { return failure(), Scene(); }));
    app.finish_file_task();
  };
  read_with([] { throw InputError("no such thing"); });
  EXPECT_EQ(app.complaint(), "No such thing.");
  read_with([&] { std::ignore = file_size(scratch / "gone"); });
  EXPECT_THAT(app.complaint(), HasSubstr("No such file"));

  EXPECT_FALSE(keep_work_after(app.app, app.recorder, [&] { read_with([] { throw std::out_of_range("a bug"); }); }));
  EXPECT_EQ(load_scene(scratch / "cellglass-rescued-001.toml").title, app.snapshot.scene.title);
}

TEST_P(Viewers, SurviveSeededRandomInput) {
  NEEDS_GL();
  const Scratch scratch;
  const WorkingFolder folder(scratch.path());
  TestApp app(load_scene("bins-2d"), options());
  app.options = {.size = {680, 383}, .scale = 0.5};
  app.each_frame = [&] {
    if (const Notice notice = take_notice(app); notice.is_error) {
      EXPECT_THAT(notice.text, testing::ContainsRegex("largest allowed|in every step|exists already"));
    }
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
  };
  Random random(GTEST_FLAG_GET(random_seed), 0);  // 0, unless --gtest_random_seed gives another
  constexpr std::array keys{ImGuiKey_Space, ImGuiKey_K,        ImGuiKey_K,     ImGuiKey_Period,
                            ImGuiKey_R,     ImGuiKey_PageDown, ImGuiKey_Escape};
  std::set<std::pair<std::uint64_t, std::size_t>> moments;
  for (int action = 0; action < 60 && !HasFailure(); ++action) {
    app.view.capture.size = {64, 64};
    app.view.folder = scratch.path();
    if (action % 4 == 0) show_panel(app.view, all_panels()[random.bits() % all_panels().size()].name);
    const ImVec2 from(680 * random.uniform(), 383 * random.uniform());
    app.drag(from, from + ImVec2(random.normal(), random.normal()) * (action % 2 == 0 ? 0.0F : 30.0F));
    const ImGuiKey key = keys[random.bits() % keys.size()];
    for (const bool down : {true, false}) app.input().AddKeyEvent(key, down);
    if (app.simulation().particles().size() > 5000) app.viewer.apply(open_command(load_scene("bins-2d")));
    moments.emplace(app.snapshot.seen.clock.step, app.simulation().next_stage());
    if (!app.snapshot.playing && app.simulation().next_stage() == 0 && app.snapshot.blow_up.empty()) {
      EXPECT_TRUE(found_every_pair(app.simulation())) << "action " << action;
    }
  }
  EXPECT_GT(moments.size(), 5) << "the keys must have reached it";
}

TEST_P(Viewers, HoveringOverAParticleLightsUpItsCell) {
  NEEDS_GL();
  TestApp app(load_scene("bins-2d"), options());
  show_panel(app.view, "step");
  app.pause();
  app.frames(3);
  const ImVec2 size = app.view.places.at("scene").size;
  const Simulation& simulation = app.simulation();
  const Vec3d point = simulation.particles().points()[5];
  const glm::vec2 place = camera_of(app.state, app.snapshot, size.x / size.y).place_of(point);
  const ImVec2 mouse = app.point_in("scene", {place.x, place.y});
  app.input().AddMousePosEvent(mouse.x, mouse.y);
  app.frames(3);
  const Vec3d shares = simulation.particles().box().fractions(point);
  const Lit& lit = app.snapshot.seen.summary.lit;
  EXPECT_EQ(lit.id, 5);
  EXPECT_EQ(app.snapshot.grid.index_of(lit.cell),
            static_cast<Index>(shares.y * 3) * 6 + static_cast<Index>(shares.x * 6));
}

TEST_P(Viewers, SayHowManyPairsRoundingHasChanged) {
  NEEDS_GL();
  NEEDS_REFERENCE_DATA();
  Scene scene = load_scene(reference_data() / "../cases/utm_zero_row.npy");
  scene.recipe.settings.set("cutoff", 0.01);
  const TestApp app(scene, options());
  EXPECT_THAT(app.complaint(), testing::ContainsRegex("misses [0-9]+ true pairs and finds [0-9]+ false ones"));
}

TEST(Preferences, ComeBackAsTheyWereSaved) {
  const Scratch scratch;
  Preferences saved;
  saved.settings.set("theme", "light");
  saved.layout.set("controls_width", 0.25);
  saved.note_recent("/data/a \"b\".xyz");
  write_preferences(scratch / "new/preferences.toml", saved);
  const Preferences read_back = read_preferences(scratch / "new/preferences.toml");
  EXPECT_EQ(read_back.settings.at("theme").text(), "light");
  EXPECT_EQ(read_back.layout.get("controls_width"), 0.25);
  EXPECT_EQ(read_back.recent_files, saved.recent_files);
}

}  // namespace
}  // namespace cellglass
