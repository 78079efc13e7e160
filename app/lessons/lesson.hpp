// Lessons: versioned TOML files of steps, which a teacher writes without compiling. docs/teaching.md gives the format.
#pragma once

#include <functional>

#include "engine/io/scene.hpp"

namespace cellglass {

inline constexpr int lesson_version = 2;

struct LessonStep {
  using Change = std::pair<std::string, double>;

  std::optional<Scene> scene;  ///< a fresh start, with this step's changes already made
  std::vector<Change> changes;
  std::vector<Change> ramps;  ///< reached smoothly while the step is held
  std::string caption;
  std::string exercise;
  std::string panel;      ///< to bring into view, and highlight
  std::string workspace;  ///< empty for the one that suits the panel
  bool play = true;
  std::string kernel;  ///< run kernels, one at a time, until one of this name has run; "next" for any
  double hold = 8;     ///< seconds, in a recording or while playing automatically
};

struct Lesson {
  std::string title;
  std::string description;
  std::vector<LessonStep> steps;

  Scene first_scene() const { return steps.at(0).scene.value_or(Scene()); }
  /// Shows every step in one workspace, unless its name is empty or it lacks the step's panel.
  void hold_in_workspace(const std::string& name);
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

/// Adds a step that shows `scene` to a lesson file, which is made if it does not exist.
void append_lesson_step(const Path& path, const Scene& scene, std::string_view caption, std::string_view panel,
                        const std::vector<std::string>& panels);

/// Replaces each {name} by `value_of(name)`. Doubled braces stand for themselves.
std::string fill_in(std::string_view text, const std::function<std::string(std::string_view)>& value_of);

}  // namespace cellglass
