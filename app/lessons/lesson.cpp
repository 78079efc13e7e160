#include "app/lessons/lesson.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <format>

#include "app/session/measurements.hpp"
#include "app/workspaces/plans.hpp"
#include "engine/core/embedded.hpp"
#include "engine/core/text.hpp"
#include "engine/io/toml_table.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_lessons();

namespace {

constexpr std::size_t largest_lesson = 1 << 20;

/// "2-count-scan-fill.toml" is the lesson "count-scan-fill".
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

/// ImGui draws one code point at a time, so a letter and its accent must be one.
std::string composed(const std::string& utf8) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> joined(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(utf8.c_str())), std::free);
  if (!joined) throw InputError("the text is not valid UTF-8");
  return reinterpret_cast<const char*>(joined.get());
}

std::string read_caption(const TomlTable& table, std::string_view key) {
  std::string text(trimmed(composed(table.text(key, ""))));
  table.at_key(key, [&] {
    fill_in(text, [](std::string_view name) {
      check_measurement_name(name);
      return std::string();
    });
  });
  return text;
}

/// A panel that belongs to no workspace opens over any.
bool can_show(const std::string& workspace, const std::string& panel) {
  const auto has_it = [&](const WorkspacePlan& plan) { return group_with(plan.root, panel) != nullptr; };
  return has_it(workspace_named(workspace)) || std::ranges::none_of(workspace_plans(), has_it);
}

/// `scene` follows along, so that each name and value is checked against the scene that will be open.
LessonStep read_step(const TomlTable& table, const Path& origin, const std::vector<std::string>& panels,
                     std::optional<Scene>& scene) {
  LessonStep step{.caption = read_caption(table, "caption"), .exercise = read_caption(table, "try")};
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

  if (table.has("panel")) step.panel = panels[table.choice("panel", panels)];
  if (table.has("workspace")) {
    step.workspace = workspace_names()[table.choice("workspace", workspace_names())];
    if (!can_show(step.workspace, step.panel))
      table.fail("workspace", std::format("the workspace {} has no panel {}; {} has", step.workspace, step.panel,
                                          workspace_that_suits(step.panel)));
  }
  step.kernel = table.text("kernel", "");
  step.play = table.flag("play", step.kernel.empty());
  step.hold = table.number("hold", {0.01, 3600}, step.hold);
  return step;
}

}  // namespace

void Lesson::hold_in_workspace(const std::string& name) {
  for (LessonStep& step : steps) {
    if (!name.empty() && can_show(name, step.panel)) step.workspace = name;
  }
}

void check_can_ramp(const Parameter& parameter) {
  const bool is_number = parameter.kind == Parameter::Kind::real || parameter.kind == Parameter::Kind::integer;
  if (!is_number || parameter.restarts)
    throw InputError(parameter.name + " cannot change gradually, so it cannot be ramped");
}

Lesson parse_lesson(std::string_view toml, const Path& origin, const std::vector<std::string>& panels) {
  const toml::table parsed = parse_versioned_toml(toml, origin, lesson_version);
  const TomlTable document(parsed, origin, {"version", "title", "description", "step"});
  Lesson lesson{document.has("title") ? composed(document.text("title")) : origin.stem().string(),
                composed(document.text("description", ""))};
  std::optional<Scene> scene;
  for (const TomlTable& table : document.tables(
           "step", {"scene", "set", "ramp", "caption", "try", "panel", "workspace", "play", "kernel", "hold"})) {
    lesson.steps.push_back(read_step(table, origin, panels, scene));
  }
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
  if (const EmbeddedFile* built_in = find_built_in(name_or_path))
    return parse_lesson(built_in->bytes, built_in->name, panels);
  Lesson lesson = parse_lesson(read_file(name_or_path, largest_lesson), name_or_path, panels);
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

void append_lesson_step(const Path& path, const Scene& scene, std::string_view caption, std::string_view panel,
                        const std::vector<std::string>& panels) {
  std::string escaped;
  for (const char letter : caption) escaped.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  std::string text = exists(path)
                         ? read_file(path, largest_lesson)
                         : std::format("version = {}\ntitle = {}\n", lesson_version, toml_string(path.stem().string()));
  text += std::format("\n[[step]]\ncaption = {}\nhold = 8\n", toml_string(escaped));
  if (!panel.empty()) text += std::format("panel = {}\n", toml_string(panel));
  std::string inline_scene;
  for (const char letter : format_scene(scene)) inline_scene.append(letter == '\\' ? 2 : 1, letter);
  text += std::format("scene = \"\"\"\n{}\"\"\"\n", inline_scene);
  if (text.size() > largest_lesson) throw InputError(path.string() + " would pass the limit of 1 MiB");
  parse_lesson(text, path, panels);  // never add to a file that is not a lesson
  write_file(path, text, Overwrite::allow);
}

std::string fill_in(std::string_view text, const std::function<std::string(std::string_view)>& value_of) {
  std::string filled;
  while (!text.empty()) {
    const bool doubled = text.starts_with("{{") || text.starts_with("}}");
    std::size_t used = doubled ? 2 : 1;
    if (doubled || text[0] != '{') {
      filled += text[0];
    } else if (const std::size_t end = text.find('}'); end != std::string_view::npos) {
      filled += value_of(text.substr(1, end - 1));
      used = end + 1;
    } else {
      throw InputError("a { is never closed; write {{ for the brace itself");
    }
    text.remove_prefix(used);
  }
  return filled;
}

}  // namespace cellglass
