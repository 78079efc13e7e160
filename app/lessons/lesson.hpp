// Lessons: versioned TOML files of steps, which a teacher writes without compiling. docs/lesson-format.md gives the
// format.
#pragma once

#include <functional>

#include "app/lessons/live_values.hpp"
#include "app/text/lesson_text.hpp"
#include "engine/io/scene.hpp"

namespace cellglass {

inline constexpr int lesson_version = 2;

struct LessonStep : StepText {
  static constexpr std::uint64_t most_steps = 1'000'000;
  using Change = std::pair<std::string, double>;

  std::optional<Scene> scene;  ///< a fresh start, with this step's changes already made
  std::vector<Change> changes;
  std::vector<Change> ramps;  ///< reached smoothly while the step is held
  std::uint64_t steps = 0;    ///< to take before anything is shown
  Settings study;             ///< with the changes of the steps since the last scene
  std::optional<Index> cell;  ///< to pin
};

struct Lesson {
  std::string title;
  std::string description;
  std::string unit;
  std::string name;  ///< that progress is kept under: a built-in name or a whole path. Empty if it was not loaded
  std::vector<LessonStep> steps;

  Scene first_scene() const { return steps.at(0).scene.value_or(Scene()); }
  /// Shows every step in one workspace, unless its name is empty or it lacks the step's panel.
  void hold_in_workspace(const std::string& workspace);
};

/// Throws InputError for a flag, a choice, or a parameter that restarts the scene.
void check_can_ramp(const Parameter& parameter);

/// Checks everything that it can without running: every scene, parameter, panel and quoted measurement.
/// `panels` are those that a step may point at.
Lesson parse_lesson(std::string_view toml, const Path& origin, const std::vector<std::string>& panels);

/// In teaching order.
std::vector<std::string> built_in_lessons();
bool is_lesson(const std::string& name_or_path);
Lesson load_lesson(const std::string& name_or_path, const std::vector<std::string>& panels);

}  // namespace cellglass
