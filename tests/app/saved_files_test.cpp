// One file of each format version, as it was written, in tests/saved. They must open whole for ever: never edit one.
#include "engine/core/embedded.hpp"
#include "tests/app/support.hpp"

namespace cellglass {

std::span<const EmbeddedFile> files_saved_by_releases();

namespace {

class SavedFiles : public testing::Test {
 protected:
  std::string path_of(std::string_view name) const {
    return scratch_.write(name, find_embedded(files_saved_by_releases(), name));
  }

 private:
  Scratch scratch_;
};

TEST_F(SavedFiles, SceneVersion1) {
  const Scene scene = load_scene(path_of("scene-1.toml"));
  EXPECT_EQ(scene.recipe.settings.get("friction"), 0.3);
  EXPECT_EQ(scene.recipe.box, Box::with(Boundary::wall, {1, 1.5, 1}));
  EXPECT_EQ(scene.recipe.regions.at(0).half_size, (Vec3{0.5F, 0.28F, 0.5F}));
  EXPECT_EQ(scene.recipe.obstacles.at(0).slope, 1.1F);
  EXPECT_EQ(scene.display.get("pitch"), 12);
}

TEST_F(SavedFiles, CheckpointVersion1) {
  const Scene scene = load_scene(path_of("checkpoint-1.state"));
  Simulation simulation(scene.recipe);
  resume_if_saved(simulation, scene);
  EXPECT_EQ(simulation.clock().step, 100);
  EXPECT_EQ(simulation.state_hash(), 0x8ec1e7481affcf5bULL) << "as the run that saved it reported";
  EXPECT_NEAR(reading(simulation, "kinetic_energy"), 0.28319269, 1e-6);
}

TEST_F(SavedFiles, CheckpointVersion1OfAFileThatHasGone) {
  const Scene scene = load_scene(path_of("checkpoint-1-from-file.state"));
  EXPECT_EQ(scene.recipe.box.boundaries[1], Boundary::wall);
  EXPECT_LT(length(scene.recipe.points->at(26) - Vec3d{3, 3, 3}), 1e-9) << "the last of a cube of 27, 1 from the walls";
  Simulation simulation(scene.recipe);
  resume_if_saved(simulation, scene);
  EXPECT_EQ(simulation.clock().step, 50);
  EXPECT_EQ(simulation.state_hash(), 0x45cca824ce27e5d2ULL) << "as the run that saved it reported";
}

TEST_F(SavedFiles, CheckpointVersion2) {
  const Scene scene = load_scene(path_of("checkpoint-2.state"));
  Simulation simulation(scene.recipe);
  resume_if_saved(simulation, scene);
  EXPECT_EQ(simulation.particles().column_by_id("species"), (std::vector<double>{1, 0, 1}));
  EXPECT_EQ(simulation.particles().column_by_id("charge"), (std::vector<double>{1, -2, 1}));
  EXPECT_EQ(simulation.state_hash(), 0x0f5ed578e5f5d4b8ULL) << "as the run that saved it reported";
}

TEST_F(SavedFiles, LessonVersion1) {
  const LessonStep step = load_lesson(path_of("lesson-1.toml"), panel_names()).steps.at(0);
  EXPECT_EQ(step.scene.value_or(Scene()).display.get("selected"), 2);
  EXPECT_THAT(step.ramps, testing::ElementsAre(LessonStep::Change{"zoom", 2}));
  EXPECT_EQ(std::tie(step.task, step.panel, step.kernel, step.play, step.hold),
            std::tuple("Click one.", "step", "scan", false, 3.0));
}

TEST_F(SavedFiles, ProgressVersion1) {
  const CourseRecord record = read_course_record(path_of("progress-1.toml"));
  EXPECT_THAT(record.exercises, testing::ElementsAre("count"));
  EXPECT_EQ(record.lessons.at("prefix-sums"),
            (CourseRecord::Entry{3, false, {"Click the cell whose row holds place 10."}}));
}

TEST_F(SavedFiles, PreferencesVersion1) {
  const Preferences preferences = read_preferences(path_of("preferences-1.toml"));
  EXPECT_EQ(preferences.settings.get("scale"), 1.25);
  EXPECT_THAT(preferences.recent_files, testing::ElementsAre("/data/water.gro"));
}

}  // namespace
}  // namespace cellglass
