// What each release stored and offered, from the folder `released` beside the reference data, still works.
#include <fstream>

#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Releases);

/// Those of every release whose names end like this.
std::vector<Path> released_files(std::string_view ending) {
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(reference_data() / ".." / "released")) {
    if (entry.path().string().ends_with(ending)) files.push_back(entry.path());
  }
  EXPECT_FALSE(files.empty()) << ending;
  return files;
}

TEST_P(Releases, CheckpointsResumeWithTheirHashAndReadings) {
  NEEDS_REFERENCE_DATA();
  for (const Path& file : released_files(".checkpoint")) {
    const nlohmann::json now =
        json_from(Words{"simulate", file, "--steps", "0", "--deterministic", "--threads", "1"} + on(GetParam()));
    const nlohmann::json then = nlohmann::json::parse(std::ifstream(Path(file).replace_extension(".json")));
    for (const auto& [key, value] : then.items()) {
      ASSERT_TRUE(now.contains(key)) << file << ": " << key;
      if (key == "steps" || key == "steps_per_second" || key == "backend") continue;
      if (value.is_number_float()) {
        EXPECT_NEAR(now[key].get<double>(), value.get<double>(), 1e-4 * std::abs(value.get<double>())) << file << key;
      } else {
        EXPECT_EQ(now[key], value) << file << ": " << key;
      }
    }
    EXPECT_EQ(json_from(Words{"simulate", file, "--steps", "3"} + on(GetParam()))["steps"], 3) << file;
  }
}

TEST_P(Releases, ScenesLessonsAndPicturesOpenAndRecord) {
  NEEDS_REFERENCE_DATA();
  NEEDS_GL();
  const Scratch scratch;
  for (const char* ending : {".toml", ".png"}) {
    for (const Path& file : released_files(ending)) {
      const Path picture = scratch / (file.filename().string() + ".png");
      const Words record{"record", file, "--out", picture, "--frames", "2", "--size", "320x180", "--force"};
      EXPECT_GT(json_from(record + on(GetParam()))["particles"], 0) << file;
      EXPECT_GT(file_size(picture), 2000) << file;
      if (!is_lesson(file)) continue;
      Lesson lesson = load_lesson(file, panel_names());
      const std::size_t steps = lesson.steps.size();
      TestApp app(lesson.first_scene(), options());
      app.viewer.apply(command::StartLesson{std::make_shared<const Lesson>(std::move(lesson))});
      for (std::size_t step = 0; step < steps; ++step) {
        app.viewer.apply(command::GoToLessonStep{step});
        app.frames(1);
        EXPECT_EQ(app.complaint(), "") << file << ", step " << step + 1;
      }
    }
  }
}

TEST(ReleasedNames, EveryFlagAndParameterIsStillAccepted) {
  NEEDS_REFERENCE_DATA();
  for (const Path& file : released_files("flags.txt")) {
    std::ifstream lines(file);
    for (std::string line, command; std::getline(lines, line);) {
      std::istringstream words(line);
      words >> command;
      const std::string help = run_program({command, "--help"}).output;
      for (std::string flag; words >> flag;) EXPECT_THAT(help, testing::ContainsRegex(" " + flag + "[ \n]")) << command;
    }
  }
  std::vector<Scene> scenes;
  for (const std::string& name : built_in_scenes()) scenes.push_back(load_scene(name));
  scenes.push_back({.recipe = default_recipe("still")});
  for (const Path& file : released_files("parameters.txt")) {
    std::ifstream names(file);
    for (std::string name; names >> name;) {
      const auto has_it = [&](const Scene& scene) {
        return scene.recipe.settings.has(name) || scene.display.has(name);
      };
      EXPECT_TRUE(std::ranges::any_of(scenes, has_it)) << name;
    }
  }
}

}  // namespace
}  // namespace cellglass
