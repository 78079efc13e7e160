#include <set>

#include "app/bench/bench.hpp"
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
  Viewer viewer(small("melt", {{"particles", "4000"}, {"colour_by", "neighbours"}, {"steps_per_frame", "10"}}),
                options());
  SceneRun& run = viewer.session.run();
  EXPECT_STREQ(run.buffers.route(), on_gpu() ? "interop" : "CPU") << run.buffers.fallback_reason();
  std::set<std::vector<float>> slices;
  for (int frame = 0; frame < 6; ++frame) {
    viewer.session.update(Pace::exact);
    const Picture picture = viewer.session.picture();
    const auto spheres = from_gl<Sphere>(run.buffers, SharedBuffers::spheres, 4000);
    const auto texels = from_gl<float>(run.buffers, SharedBuffers::occupancy, picture.slice.size());

    Device& engine = run.simulation.device();
    const auto positions = download(engine, run.simulation.particles().positions().current, 4000);
    const auto tallies = download(engine, run.simulation.search().tallies(), 4000);
    const auto offsets =
        download(engine, run.simulation.search().as<Counting>()->view().offsets, picture.grid.cell_count() + 1);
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
    Viewer viewer(small("melt"), options(true), interop);
    EXPECT_THROW(Interop(std::array{987654U}, viewer.session.run().simulation.device().backend().stream()),
                 DeviceError);
    for (int frame = 0; frame < 3; ++frame) viewer.session.update(Pace::exact);
    pictures.push_back(viewer.picture(&panel_named("scene")));
    EXPECT_STREQ(viewer.session.run().buffers.route(), interop ? "interop" : "host copy");
    EXPECT_EQ(viewer.session.notice.has_value(), !interop);
  }
  EXPECT_TRUE(pictures[0].pixels == pictures[1].pixels);
}

TEST_P(Viewers, AClickOnAHiDpiScreenFindsItsParticle) {
  NEEDS_GL();
  Viewer viewer(small("crystal-2d", {{"follow", "false"}}), options());
  viewer.shot = {.size = {1360, 766}, .scale = 0.5, .density = 2};
  viewer.session.playing = false;
  viewer.frames(2);
  EXPECT_NEAR(viewer.point_in("status", {1, 1}).x, 680, 5);
  viewer.click_particle(321);
  EXPECT_EQ(viewer.session.selected(), 321);
}

TEST_P(Viewers, AClickSelectsTheParticleUnderItAndMarksItsRealCandidates) {
  NEEDS_GL();
  Viewer viewer(small("crystal-2d", {{"follow", "false"}}), options());
  viewer.shot.supersample = 2;
  viewer.session.playing = false;
  viewer.frames(2);
  viewer.click_particle(321);
  ASSERT_EQ(viewer.session.selected(), 321);

  viewer.session.playing = true;
  viewer.frames(5);
  viewer.session.settle();
  std::array<int, 4> roles{};
  for (const Sphere& sphere : from_gl<Sphere>(viewer.session.run().buffers, SharedBuffers::spheres, 864))
    ++roles[sphere.tag % 4];
  const Tally tally = viewer.session.simulation().particles().values_by_id<Tally>("tally")[321];
  EXPECT_THAT(roles,
              testing::ElementsAre(863 - tally.candidates, tally.candidates - tally.neighbours, tally.neighbours, 1));
  EXPECT_EQ(viewer.session.snapshot().summary.selection.cells_visited, 9);
}

TEST_P(Viewers, TheMouseOrbitsAndCools) {
  NEEDS_GL();
  Viewer viewer(small("melt"), options());
  viewer.session.playing = false;
  viewer.frames(2);
  viewer.drag(viewer.point_in("scene", {0.5, 0.5}), viewer.point_in("scene", {0.75, 0.5}));
  EXPECT_NEAR(viewer.session.display().get("yaw"), 32 - 60, 1);
  const double before = viewer.session.run().simulation.totals().kinetic;
  viewer.view.tool = Hand::Action::cool;
  viewer.click(viewer.point_in("scene", {0.5, 0.5}));
  EXPECT_LT(viewer.session.run().simulation.totals().kinetic, 0.95 * before);
}

TEST_P(Viewers, ATypedValueTakesEffectOnlyWhenItIsEntered) {
  NEEDS_GL();
  Viewer viewer(small("melt"), options());
  viewer.frames(2);
  viewer.input().AddKeyEvent(ImGuiMod_Ctrl, true);
  viewer.click(viewer.point_in("timestep", {0.5, 0.5}));
  viewer.input().AddKeyEvent(ImGuiMod_Ctrl, false);
  for (const char letter : std::string_view("2e-3")) {
    viewer.input().AddInputCharacter(letter);
    viewer.frames(2);
    EXPECT_EQ(viewer.session.parameter("timestep").value, 0.005);
  }
  viewer.input().AddKeyEvent(ImGuiKey_Enter, true);
  viewer.frames(3);
  EXPECT_EQ(viewer.session.parameter("timestep").value, 0.002);
}

TEST_P(Viewers, TheCsvButtonsSaveWhatIsPlotted) {
  NEEDS_GL();
  const Scratch scratch;
  const WorkingFolder folder(scratch.path());
  Viewer viewer(small("melt", {{"bins", "1"}, {"quantity_1", "x"}}), options());
  for (const char* tab : {"histograms", "plots"}) {
    viewer.view.tab = tab;
    viewer.frames(4);
    viewer.click(viewer.point_in("CSV", {0.5, 0.5}));
  }
  EXPECT_THAT(read_file(scratch / "cellglass-histograms-001.csv", 1 << 20), HasSubstr(",864\nx,below,,,0\n"));
  EXPECT_THAT(read_file(scratch / "cellglass-plots-001.csv", 1 << 20),
              testing::AllOf(HasSubstr("\nmaxwell_boltzmann,"), HasSubstr("\ng,"), HasSubstr("\npressure,0,-5.021")))
      << "LAMMPS's -5.0197, less 0.0014 for the fewer degrees of freedom";
}

TEST_P(Viewers, EveryTabDrawsForEveryStructureEvenWithNoParticlesOrOne) {
  NEEDS_GL();
  for (const char* count : {"0", "1", "256"}) {
    Viewer viewer(
        small("melt",
              {{"particles", count}, {"selected", "0"}, {"ranks", "3"}, {"quantity_2", "x"}, {"edges_2", "quantile"}}),
        options());
    viewer.shot = {.size = {680, 383}, .scale = 0.5};
    for (std::size_t structure = 1; structure <= structure_names().size(); ++structure) {
      viewer.session.set("structure", static_cast<double>(structure));
      viewer.session.set("overlay", static_cast<double>(structure));
      for (const Panel& tab : tab_panels()) {
        viewer.view.tab = tab.name;
        viewer.frames(structure == 1 ? 3 : 1);
        ASSERT_EQ(viewer.complaint(), "") << tab.name;
        ASSERT_EQ(glGetError(), GL_NO_ERROR) << tab.name;
      }
    }
  }
}

TEST_P(Viewers, ABlowUpPausesAndOffersTheLastGoodState) {
  NEEDS_GL();
  Viewer viewer(small("melt"), options());
  viewer.shot = {.size = {680, 383}, .scale = 0.5};
  viewer.frames(30);
  viewer.session.set("timestep", 0.1);
  viewer.frames(30);
  EXPECT_THAT(viewer.session.blow_up(), HasSubstr("blew up"));
  EXPECT_FALSE(viewer.session.playing);
  viewer.session.return_to_last_good_state();
  viewer.session.playing = true;
  viewer.frames(30);
  EXPECT_EQ(viewer.complaint(), "");
  EXPECT_EQ(viewer.session.parameter("timestep").value, 0.005);
}

TEST_P(Viewers, WhatCannotRunIsRefusedAndTheSceneSurvives) {
  NEEDS_GL();
  const Scratch scratch;
  Viewer viewer(small("melt"), options());
  Session& session = viewer.session;
  const auto complaint_at = [&](std::function<void()> command) {
    session.post(std::move(command));
    viewer.frames(1);
    viewer.finish_errand();
    return viewer.complaint();
  };
  EXPECT_THAT(complaint_at([&] { session.set("particles", 5e8); }), testing::ContainsRegex("would (freeze|fit)"));
  EXPECT_THAT(complaint_at([&] { session.set("cutoff", 6); }), HasSubstr("largest allowed"));
  EXPECT_THAT(complaint_at([&] { open_anything(scratch.write("a.xyz", "2\n\nA 0 0 0\n"), session, viewer.view); }),
              HasSubstr("a.xyz, line 3"));
  EXPECT_EQ(session.simulation().particles().size(), 864);
  EXPECT_GT(session.snapshot().clock.step, 3);
}

/// A position may be refused, which changes nothing, or blow the scene up. Otherwise it holds, and the search is right.
void check_slider_position(Viewer& viewer, const std::string& name, double value) {
  Session& session = viewer.session;
  SCOPED_TRACE(std::format("{}: {} = {}", session.scene().title, name, value));
  const double before = session.parameter(name).value;
  try {
    session.set(name, value);
  } catch (const InputError& error) {
    EXPECT_THAT(error.what(), testing::ContainsRegex("largest allowed"));
    value = before;
  }
  EXPECT_EQ(session.parameter(name).value, value);
  session.playing = true;
  for (int frame = 0; frame < 2; ++frame) session.update(Pace::exact);
  EXPECT_EQ(std::exchange(session.notice, {}).value_or(Notice()).text, "");
  if (!session.blow_up().empty()) return session.return_to_last_good_state();
  EXPECT_TRUE(std::isfinite(session.run().simulation.totals().kinetic));
  EXPECT_TRUE(found_every_pair(session.run().simulation));
}

TEST_P(Viewers, NoSliderPositionBreaksIt) {
  NEEDS_GL();
  for (const char* name : {"melt", "grains", "dam-break-2d", "flock"}) {
    const Scene scene = small(name, {{"particles", "500"}, {"steps_per_frame", "2"}});
    Viewer viewer(scene, options());
    for (const Parameter& parameter : scene.recipe.settings.all()) {
      if (parameter.name == "particles") continue;
      for (const double value : {parameter.slider.low, parameter.slider.high, parameter.value})
        check_slider_position(viewer, parameter.name, value);
    }
  }
}

TEST_P(Viewers, ShowExpectedErrorsAsNoticesAndLetBugsOut) {
  NEEDS_GL();
  const Scratch scratch;
  const WorkingFolder folder(scratch.path());
  Viewer viewer(load_scene("bins-2d"), options());
  Session& session = viewer.session;
  session.post([] { throw InputError("no such thing"); });
  session.update(Pace::live);
  EXPECT_EQ(viewer.complaint(), "No such thing.");
  session.post([&] { std::ignore = file_size(scratch / "gone"); });
  session.update(Pace::live);
  EXPECT_THAT(viewer.complaint(), HasSubstr("No such file"));

  session.post([] { throw std::out_of_range("a bug"); });
  EXPECT_FALSE(keep_work_after(session, viewer.view, viewer.studio, [&] { session.update(Pace::live); }));
  EXPECT_EQ(load_scene(scratch / "cellglass-rescued-001.toml").title, session.scene().title);
}

TEST_P(Viewers, SurviveSeededRandomInput) {
  NEEDS_GL();
  const Scratch scratch;
  const WorkingFolder folder(scratch.path());
  Viewer viewer(load_scene("bins-2d"), options());
  Session& session = viewer.session;
  viewer.shot = {.size = {680, 383}, .scale = 0.5};
  viewer.each_frame = [&] {
    if (const auto notice = std::exchange(session.notice, {}); notice && notice->is_error) {
      EXPECT_THAT(notice->text, testing::ContainsRegex("largest allowed|would freeze|exists already"));
    }
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
  };
  Random random(GTEST_FLAG_GET(random_seed), 0);  // 0, unless --gtest_random_seed gives another
  constexpr std::array keys{ImGuiKey_Space, ImGuiKey_K,        ImGuiKey_K,     ImGuiKey_Period,
                            ImGuiKey_R,     ImGuiKey_PageDown, ImGuiKey_Escape};
  std::set<std::pair<std::uint64_t, std::size_t>> moments;
  for (int action = 0; action < 60 && !HasFailure(); ++action) {
    viewer.view.capture.size = {64, 64};
    viewer.view.folder = scratch.path();
    if (action % 4 == 0) viewer.view.tab = tab_panels()[random.bits() % tab_panels().size()].name;
    const ImVec2 from(680 * random.uniform(), 383 * random.uniform());
    viewer.drag(from, from + ImVec2(random.normal(), random.normal()) * (action % 2 == 0 ? 0.0F : 30.0F));
    const ImGuiKey key = keys[random.bits() % keys.size()];
    for (const bool down : {true, false}) viewer.input().AddKeyEvent(key, down);
    if (session.simulation().particles().size() > 5000) session.open(load_scene("bins-2d"));
    moments.emplace(session.snapshot().clock.step, session.simulation().next_stage());
    if (!session.playing && session.simulation().next_stage() == 0 && session.blow_up().empty()) {
      EXPECT_TRUE(found_every_pair(session.run().simulation)) << "action " << action;
    }
  }
  EXPECT_GT(moments.size(), 5) << "the keys must have reached it";
}

TEST_P(Viewers, HoveringOverAParticleLightsUpItsCell) {
  NEEDS_GL();
  Viewer viewer(load_scene("bins-2d"), options());
  viewer.view.tab = "step";
  viewer.session.playing = false;
  viewer.frames(3);
  const ImVec2 size = viewer.view.places.at("scene").size;
  const Simulation& simulation = viewer.session.simulation();
  const Vec3d point = simulation.particles().points()[5];
  const glm::vec2 place = viewer.session.camera(size.x / size.y).place_of(point);
  const ImVec2 mouse = viewer.point_in("scene", {place.x, place.y});
  viewer.input().AddMousePosEvent(mouse.x, mouse.y);
  viewer.frames(3);
  const Vec3d shares = simulation.particles().box().fractions(point);
  EXPECT_EQ(viewer.view.hover.particle, 5);
  EXPECT_EQ(viewer.view.hover.cell, static_cast<Index>(shares.y * 3) * 6 + static_cast<Index>(shares.x * 6));
}

TEST_P(Viewers, SayHowManyPairsRoundingHasChanged) {
  NEEDS_GL();
  NEEDS_REFERENCE_DATA();
  Scene scene = load_scene(reference_data() / "../cases/utm_zero_row.npy");
  scene.recipe.settings.set("cutoff", 0.01);
  const Viewer viewer(scene, options());
  EXPECT_THAT(viewer.complaint(), testing::ContainsRegex("misses [0-9]+ true pairs and finds [0-9]+ false ones"));
}

TEST(Preferences, ComeBackAsTheyWereSaved) {
  const Scratch scratch;
  Preferences saved;
  saved.settings.set("theme", "light");
  saved.settings.set("left", 0.25);
  saved.note_recent("/data/a \"b\".xyz");
  write_preferences(scratch / "new/preferences.toml", saved);
  const Preferences read_back = read_preferences(scratch / "new/preferences.toml");
  EXPECT_EQ(read_back.settings.at("theme").text(), "light");
  EXPECT_EQ(read_back.settings.get("left"), 0.25);
  EXPECT_EQ(read_back.recent_files, saved.recent_files);
}

}  // namespace
}  // namespace cellglass
