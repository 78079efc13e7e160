#include "app/lessons/lesson.hpp"

#include <algorithm>
#include <format>

#include "app/lessons/step_text.hpp"
#include "engine/core/embedded.hpp"
#include "engine/core/text.hpp"
#include "engine/io/toml_table.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_lessons();

namespace {

/// "06-count-scan-fill.toml" is the lesson "count-scan-fill".
std::string name_of(const EmbeddedFile& file) {
  return Path(file.name.substr(file.name.find('-') + 1)).stem().string();
}

const EmbeddedFile* find_built_in(const std::string& name) {
  const auto found = std::ranges::find(embedded_lessons(), name, name_of);
  return found == embedded_lessons().end() ? nullptr : &*found;
}

/// A built-in name, a path beside the lesson, or a whole scene written in place.
/// The first two start with the plain kernels and CUB, which are the ones that can be explained.
Scene read_scene(const std::string& text, const Path& origin) {
  if (text.find('\n') != std::string::npos) return parse_scene(text, origin);
  const bool is_name = text.find_first_of("./") == std::string::npos;
  Scene scene = load_scene(is_name ? text : (origin.parent_path() / text).string());
  scene.recipe.settings.set("kernels", "plain");
  scene.display.set("method", "cub");
  return scene;
}

/// `scene` follows along, so that each name and value is checked against the scene that will be open.
LessonStep read_step(const TomlTable& table, const Path& origin, const std::vector<std::string>& panels,
                     std::optional<Scene>& scene, const LessonStep* before) {
  LessonStep step{read_step_text(table)};
  check_step_text(step, before == nullptr, panels, [&](std::string_view key, const auto& check) {
    if (table.has(key)) table.at_key(key, check);
  });
  if (table.has("scene")) {
    const std::string text = table.text("scene");
    table.at_key("scene", [&] { scene = read_scene(text, origin); });
  }
  if (!scene) table.fail("scene", "the first step needs a scene");

  const auto read_changes = [&](std::string_view key, std::vector<LessonStep::Change>& changes) {
    table.for_each_setting(key, [&](std::string_view name, std::string_view value) {
      Settings& settings = scene->settings_with(name);
      settings.set(name, value);
      if (key == "ramp") check_can_ramp(settings.at(name));
      changes.emplace_back(name, settings.get(name));
    });
  };
  read_changes("set", step.changes);
  if (table.has("scene")) {
    step.scene = scene;
    step.changes.clear();
  }
  read_changes("ramp", step.ramps);

  step.steps = static_cast<std::uint64_t>(table.number("steps", {0, LessonStep::most_steps}, 0));
  if (table.has("cell")) step.cell = static_cast<Index>(table.number("cell", {0, INT32_MAX}));
  step.study = step.scene ? default_study() : before->study;
  table.for_each_setting("study", [&](std::string_view name, std::string_view value) { step.study.set(name, value); });
  return step;
}

}  // namespace

void Lesson::hold_in_workspace(const std::string& workspace) {
  for (LessonStep& step : steps) {
    if (workspace.empty() || !can_show(workspace, step.panel)) continue;
    if (std::exchange(step.workspace, workspace) != workspace) step.beside.clear();
  }
}

void check_can_ramp(const Parameter& parameter) {
  const bool is_number = parameter.kind == Parameter::Kind::real || parameter.kind == Parameter::Kind::integer;
  if (!is_number || parameter.restarts)
    throw InputError(parameter.name + " cannot change gradually, so it cannot be ramped");
}

Lesson parse_lesson(std::string_view toml, const Path& origin, const std::vector<std::string>& panels) {
  const toml::table parsed = parse_versioned_toml(toml, origin, lesson_version);
  const TomlTable document(parsed, origin, lesson_keys());
  Lesson lesson{document.has("title") ? composed(document.text("title")) : origin.stem().string(),
                composed(document.text("description", "")), composed(document.text("unit", ""))};
  std::optional<Scene> scene;
  for (const TomlTable& table : document.tables("step", step_keys()))
    lesson.steps.push_back(
        read_step(table, origin, panels, scene, lesson.steps.empty() ? nullptr : &lesson.steps.back()));
  if (lesson.steps.empty()) document.fail("step", "a lesson needs at least one [[step]]");
  return lesson;
}

std::vector<std::string> built_in_lessons() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_lessons()) names.push_back(name_of(file));
  return names;
}

bool is_lesson(const std::string& name_or_path) {
  if (find_built_in(name_or_path) != nullptr) return true;
  const Path path = name_or_path;
  return lower_case(path.extension().string()) == ".toml" &&
         parse_versioned_toml(read_file(path, largest_lesson), path, std::max(lesson_version, scene_version))
             .contains("step");
}

Lesson load_lesson(const std::string& name_or_path, const std::vector<std::string>& panels) {
  if (const EmbeddedFile* built_in = find_built_in(name_or_path)) {
    Lesson lesson = parse_lesson(built_in->bytes, built_in->name, panels);
    lesson.name = name_or_path;
    return lesson;
  }
  Lesson lesson = parse_lesson(read_file(name_or_path, largest_lesson), name_or_path, panels);
  lesson.name = absolute(Path(name_or_path)).lexically_normal().string();
  // Each scene knows all that the lesson reads, so that no step overwrites what another needs.
  std::vector<Path> inputs{absolute(Path(name_or_path))};
  for (const LessonStep& step : lesson.steps) {
    if (step.scene) std::ranges::copy(step.scene->inputs(), std::back_inserter(inputs));
  }
  for (LessonStep& step : lesson.steps) {
    if (step.scene) step.scene->sources = inputs;
  }
  return lesson;
}

}  // namespace cellglass
