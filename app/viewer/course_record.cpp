#include "app/viewer/course_record.hpp"

#include <format>

#include "app/viewer/preferences.hpp"
#include "engine/core/text.hpp"
#include "engine/io/toml_table.hpp"

namespace cellglass {
namespace {

std::set<std::string> set_in(const TomlTable& table, std::string_view key) {
  const std::vector<std::string> words = table.has(key) ? table.texts(key) : std::vector<std::string>();
  return {words.begin(), words.end()};
}

std::string set_line(std::string_view key, const std::set<std::string>& words) {
  std::string lines;
  for (const std::string& word : words) lines += "  " + toml_string(word) + ",\n";
  return words.empty() ? "" : std::format("{} = [\n{}]\n", key, lines);
}

}  // namespace

Path progress_path() { return preferences_path().replace_filename("progress.toml"); }

CourseRecord read_course_record(const Path& path) {
  CourseRecord record;
  if (std::error_code unknown; !exists(path, unknown)) return record;
  const toml::table parsed = parse_versioned_toml(read_file(path, 4 << 20), path, progress_version);
  const TomlTable document(parsed, path, {"version", "exercises", "lesson"});
  record.exercises = set_in(document, "exercises");
  for (const TomlTable& lesson : document.tables("lesson", {"name", "step", "reached_end", "right"})) {
    record.lessons[lesson.text("name")] = {static_cast<std::size_t>(lesson.number("step", {1, 1e6})) - 1,
                                           lesson.flag("reached_end", false), set_in(lesson, "right")};
  }
  return record;
}

void write_course_record(const Path& path, CourseRecord record) {
  CourseRecord stored = read_course_record(path);
  record.exercises.merge(stored.exercises);
  for (auto& [name, old] : stored.lessons) {
    CourseRecord::Entry& entry = record.lessons.emplace(name, old).first->second;
    entry.reached_end |= old.reached_end;
    entry.right.merge(old.right);
  }
  std::string text = std::format("version = {}\n", progress_version) + set_line("exercises", record.exercises);
  for (const auto& [name, entry] : record.lessons) {
    text += std::format("\n[[lesson]]\nname = {}\nstep = {}\nreached_end = {}\n{}", toml_string(name), entry.step + 1,
                        entry.reached_end, set_line("right", entry.right));
  }
  std::error_code reported_by_the_write;
  create_directories(path.parent_path(), reported_by_the_write);
  write_file(path, text, Overwrite::allow);
}

}  // namespace cellglass
