#include "engine/lab/exercises/exercise.hpp"

#include <algorithm>
#include <format>
#include <sstream>

#include "engine/core/embedded.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/lab/compile/source.hpp"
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

std::vector<std::string> lines_of_text(std::string_view bytes) {
  std::istringstream text(normalised_source(bytes));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

std::string with_statement(const Exercise& exercise, std::string_view source) {
  std::string text = std::format("// {} {}\n//\n", exercise_label, exercise.name);
  for (const std::string& line : lines_of_text(exercise.title + "\n\n" + exercise.statement))
    text += line.empty() ? "//\n" : std::format("// {}\n", line);
  return text + '\n' + normalised_source(source);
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
  for (const std::string& whole_line : lines_of_text(source)) {
    const std::string_view line = trimmed(whole_line);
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
