#include "app/viewer/preferences.hpp"

#include <format>

#include "engine/io/toml_table.hpp"

namespace cellglass {

Preferences::Preferences() {
  using enum Parameter::Kind;
  settings.declare(
      {.name = "theme", .help = "Light suits a bright lecture room.", .kind = choice, .choices = {"dark", "light"}});
  settings.declare(
      {.name = "scale", .help = "The size of text and controls.", .value = 1, .allowed = {0.6, 3}, .slider = {0.8, 2}});
  settings.declare({.name = "offer_lesson", .kind = flag, .value = 1});
  settings.declare({.name = "width", .kind = integer, .value = 1440, .allowed = {320, 16384}});
  settings.declare({.name = "height", .kind = integer, .value = 860, .allowed = {240, 16384}});
  // The splitters, as shares of the window.
  settings.declare({.name = "left", .value = 0.185, .allowed = {0.1, 0.35}});
  settings.declare({.name = "right", .value = 0.275, .allowed = {0.15, 0.45}});
  settings.declare({.name = "bottom", .value = 0.225, .allowed = {0.1, 0.5}});
  settings.declare({.name = "bins", .value = 0.45, .allowed = {0.2, 0.8}});
  settings.declare({.name = "tabs", .value = 0.47, .allowed = {0.15, 0.85}});
}

void Preferences::note_recent(const Path& path) {
  const std::string name = absolute(path).lexically_normal().string();
  std::erase(recent_files, name);
  recent_files.insert(recent_files.begin(), name);
  recent_files.resize(std::min<std::size_t>(recent_files.size(), 8));
}

Path preferences_path() {
  const char* config = std::getenv("XDG_CONFIG_HOME");
  const char* home = std::getenv("HOME");
  const Path folder =
      config != nullptr && Path(config).is_absolute() ? config : Path(home != nullptr ? home : ".") / ".config";
  return folder / "cellglass" / "preferences.toml";
}

Preferences read_preferences(const Path& path) {
  Preferences preferences;
  if (std::error_code unknown; !exists(path, unknown)) return preferences;
  const toml::table parsed = parse_versioned_toml(read_file(path, 1 << 20), path, preferences_version);
  const TomlTable document(parsed, path, {"version", "window", "recent"});
  document.for_each_setting("window", [&](auto name, auto value) { preferences.settings.set(name, value); });
  for (const TomlTable& recent : document.tables("recent", {"path"}))
    preferences.recent_files.push_back(recent.text("path"));
  return preferences;
}

void write_preferences(const Path& path, const Preferences& preferences) {
  std::string text = std::format("version = {}\n\n[window]\n", preferences_version);
  for (const Parameter& parameter : preferences.settings.all()) text += toml_line(parameter);
  for (const std::string& file : preferences.recent_files)
    text += std::format("\n[[recent]]\npath = {}\n", toml_string(file));
  std::error_code reported_by_the_write;
  create_directories(path.parent_path(), reported_by_the_write);
  write_file(path, text, Overwrite::allow);
}

}  // namespace cellglass
