#include "engine/lab/exercises/exercise.hpp"

#include <algorithm>
#include <format>

#include "engine/core/embedded.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/lab/exercises/reader.hpp"

namespace cellglass {
std::span<const EmbeddedFile> embedded_exercises();
}

namespace cellglass::lab {
namespace {

constexpr std::string_view exercise_label = "cellglass exercise:";

/// Each is a number, which gives the teaching order, a dash, and the exercise's name.
std::vector<std::string> built_in_folders() {
  std::vector<std::string> folders;
  for (const EmbeddedFile& file : embedded_exercises()) {
    if (file.name.ends_with("/exercise.toml")) folders.push_back(Path(file.name).parent_path().string());
  }
  std::ranges::sort(folders);
  return folders;
}

std::string name_of_folder(const std::string& folder) { return folder.substr(folder.find('-') + 1); }

std::optional<std::string> read_built_in(const std::string& folder, const std::string& name) {
  const std::string_view bytes = find_embedded(embedded_exercises(), folder + '/' + name);
  return bytes.empty() ? std::nullopt : std::optional<std::string>(bytes);
}

std::optional<std::string> read_within(const Path& folder, const std::string& name) {
  Path path = folder;
  std::error_code unreadable;
  for (const Path& part : Path(name)) {
    path /= part;
    if (is_symlink(path, unreadable))
      throw InputError(path.string() + " is a link, and an exercise's files must lie in its own folder");
  }
  if (unreadable == std::errc::no_such_file_or_directory) return std::nullopt;
  return read_file(path, most_exercise_bytes);
}

/// Removes the first line from `text`, and returns it without its ending.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
  return line;
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string with_statement(const Exercise& exercise, std::string_view source) {
  std::string text = std::format("// {} {}\n//\n", exercise_label, exercise.name);
  const std::string words = exercise.title + "\n\n" + exercise.statement;
  for (std::string_view rest = words; !rest.empty();) {
    const std::string_view line = take_line(rest);
    text += line.empty() ? "//\n" : std::format("// {}\n", line);
  }
  return std::format("{}\n{}", text, without_byte_order_mark(source));
}

}  // namespace

std::vector<std::string> built_in_exercises() {
  std::vector<std::string> names = built_in_folders();
  std::ranges::transform(names, names.begin(), name_of_folder);
  return names;
}

Exercise load_exercise(const std::string& name_or_folder) {
  for (const std::string& folder : built_in_folders()) {
    if (name_of_folder(folder) == name_or_folder)
      return read_exercise([&](const std::string& name) { return read_built_in(folder, name); }, folder);
  }
  std::error_code unreadable;
  if (std::filesystem::is_directory(name_or_folder, unreadable))
    return read_exercise([&](const std::string& name) { return read_within(name_or_folder, name); }, name_or_folder);
  throw InputError(unknown_name("exercise", name_or_folder, built_in_exercises()) +
                   ". For any other exercise, give the path of its folder");
}

std::optional<std::string> exercise_named_in(std::string_view source) {
  for (std::string_view rest = without_byte_order_mark(source); !rest.empty();) {
    const std::string_view line = trimmed(take_line(rest));
    if (!line.starts_with("//")) continue;
    const std::string_view comment = trimmed(line.substr(2));
    if (!comment.starts_with(exercise_label)) continue;
    const std::string_view name = trimmed(comment.substr(exercise_label.size()));
    if (is_exercise_name(name)) return std::string(name);
  }
  return std::nullopt;
}

std::string starter_text(const Exercise& exercise) { return with_statement(exercise, exercise.files.at("starter.cu")); }

std::string solution_text(const Exercise& exercise) {
  if (!exercise.has_reference())
    throw InputError(std::format("this copy of the exercise '{}' does not hold its solution", exercise.name));
  return with_statement(exercise, exercise.files.at("reference.cu"));
}

}  // namespace cellglass::lab
