#include "app/lessons/draft.hpp"

#include <format>
#include <sstream>

#include "app/lab/study.hpp"
#include "app/lessons/step_text.hpp"
#include "app/text/wording.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

std::string scene_line(const std::string& scene) {
  if (scene.find('\n') == std::string::npos) return "scene = " + toml_string(scene) + '\n';
  std::string escaped;
  for (std::size_t k = 0; k < scene.size(); ++k) {
    if (scene[k] == '\\' || scene.compare(k, 2, "\"\"") == 0) escaped += '\\';
    escaped += scene[k];
  }
  return std::format("scene = \"\"\"\n{}\"\"\"\n", escaped);
}

std::string set_up_in(const toml::table& step) {
  std::ostringstream lines;
  for (const std::string& key : set_up_keys()) {
    const toml::node* value = step.get(key);
    if (value == nullptr) continue;
    if (key == "scene" && value->is_string()) {
      lines << scene_line(value->as_string()->get());
    } else if (value->is_table()) {
      toml::table on_one_line = *value->as_table();
      on_one_line.is_inline(true);
      lines << key << " = " << toml::toml_formatter(on_one_line, toml::format_flags::allow_unicode_strings) << '\n';
    } else {
      lines << key << " = " << toml::toml_formatter(*value) << '\n';
    }
  }
  return lines.str();
}

LessonText read_lesson_text(const Path& path) {
  const toml::table parsed = parse_versioned_toml(read_file(path, largest_lesson), path, lesson_version);
  const TomlTable document(parsed, path, lesson_keys());
  LessonText lesson{document.text("title", path.stem().string()), document.text("description", ""),
                    document.text("unit", "")};
  for (const TomlTable& table : document.tables("step", step_keys())) {
    lesson.steps.push_back(read_step_text(table));
    lesson.steps.back().set_up = set_up_in(*parsed["step"][lesson.steps.size() - 1].as_table());
  }
  return lesson;
}

}  // namespace

std::string format_lesson(const LessonText& lesson) {
  std::string text = std::format("version = {}\ntitle = {}\n", lesson_version, toml_string(lesson.title));
  if (!lesson.description.empty()) text += "description = " + toml_string(lesson.description) + '\n';
  if (!lesson.unit.empty()) text += "unit = " + toml_string(lesson.unit) + '\n';
  for (const StepText& step : lesson.steps) text += format_step(step);
  return text;
}

std::string set_up_of(const Scene& scene, std::uint64_t steps, const Settings& study, std::optional<Index> cell) {
  std::string lines;
  if (steps > 0) lines += std::format("steps = {}\n", std::min<std::uint64_t>(steps, LessonStep::most_steps));
  if (cell) lines += std::format("cell = {}\n", *cell);
  std::vector<std::string> changed;
  const Settings usual = default_study();
  for (const Parameter& setting : study.all()) {
    if (setting.value != usual.get(setting.name)) changed.emplace_back(trimmed(toml_line(setting)));
  }
  if (!changed.empty()) lines += std::format("study = {{ {} }}\n", joined(changed));
  return scene_line(format_scene(scene)) + lines;
}

Draft::Draft(const Path& path, std::vector<std::string> panels) : path_(absolute(path)), panels_(std::move(panels)) {
  if (lower_case(path.extension().string()) != ".toml")
    throw InputError(std::format("a lesson's file ends in .toml, and '{}' does not", path.string()));
  text_ = exists(path_) ? read_lesson_text(path_) : LessonText{path.stem().string()};
}

std::optional<Path> Draft::save(const LessonText& text) {
  const std::string bytes = format_lesson(text);
  if (bytes.size() > largest_lesson) throw InputError(path_.string() + " would pass the limit of 1 MiB");
  std::optional<Path> kept;
  if (const std::string old = exists(path_) ? read_file(path_, largest_lesson) : "";
      !old.empty() && old != format_lesson(text_)) {
    kept = unused_path(path_.parent_path(), path_.stem().string() + "-kept", ".toml");
    write_file(*kept, old, Overwrite::refuse);
  }
  write_file(path_, bytes, Overwrite::allow);
  return kept;
}

std::optional<Path> Draft::replace(LessonText text, bool is_typing) {
  std::optional<Path> kept = save(text);
  if (!std::exchange(was_typing_, is_typing) || !is_typing) earlier_.push_back(std::move(text_));
  text_ = std::move(text);
  return kept;
}

void Draft::undo() {
  if (earlier_.empty()) return;
  save(earlier_.back());
  text_ = std::move(earlier_.back());
  earlier_.pop_back();
  was_typing_ = false;
}

std::string Draft::problem() const {
  for (std::size_t k = 0; k < text_.steps.size(); ++k) {
    try {
      if (k == 0 && !text_.steps[0].set_up.starts_with("scene")) throw InputError("the first step needs a scene");
      check_step_text(text_.steps[k], k == 0, panels_, [](std::string_view /*key*/, const auto& check) { check(); });
    } catch (const InputError& error) {
      const std::string_view message = error.what();
      return as_sentence(std::format("step {}: {}", k + 1, message.substr(0, message.find(" (there are"))));
    }
  }
  return {};
}

}  // namespace cellglass
