#include "app/viewer/preferences.hpp"

#include <algorithm>
#include <format>

#include "engine/io/toml_table.hpp"

namespace cellglass {
namespace {

/// Version 1 had one layout, of which Explore is the nearest, with five splitters. The splitter that now does each
/// one's job starts as far from its usual place as that one was. False if `name` is none of the five.
bool take_old_splitter(Settings& layout, std::string_view name, std::string_view text) {
  struct Splitter {
    std::string_view name, successor;
    double usual, direction;
    Range allowed;
  };
  static constexpr Splitter splitters[] = {{"left", "controls_width", 0.185, 1, {0.1, 0.35}},
                                           {"right", "explore_scene", 0.275, -1, {0.15, 0.45}},
                                           {"bottom", "explore_upper", 0.225, -1, {0.1, 0.5}},
                                           {"bins", "explore_top", 0.45, 1, {0.2, 0.8}},
                                           {"tabs", "step_scene", 0.47, -1, {0.15, 0.85}}};
  const Splitter* splitter = std::ranges::find(splitters, name, &Splitter::name);
  if (splitter == std::end(splitters)) return false;
  Settings old;
  old.declare({.name = std::string(name), .value = splitter->usual, .allowed = splitter->allowed});
  old.set(name, text);
  const Parameter& now = layout.at(splitter->successor);
  const double share = now.value + splitter->direction * (old.get(name) - splitter->usual);
  layout.set(splitter->successor, std::clamp(share, now.allowed.low, now.allowed.high));
  return true;
}

}  // namespace

Preferences::Preferences() {
  using enum Parameter::Kind;
  settings.declare(
      {.name = "theme", .help = "Light suits a bright lecture room.", .kind = choice, .choices = {"dark", "light"}});
  settings.declare(
      {.name = "scale", .help = "The size of text and controls.", .value = 1, .allowed = {0.6, 3}, .slider = {0.8, 2}});
  settings.declare({.name = "offer_lesson", .kind = flag, .value = 1});
  settings.declare({.name = "show_controls", .kind = flag});
  settings.declare({.name = "width", .kind = integer, .value = 1440, .allowed = {320, 16384}});
  settings.declare({.name = "height", .kind = integer, .value = 860, .allowed = {240, 16384}});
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
  const TomlTable document(parsed, path, {"version", "window", "layout", "recent"});
  const bool is_first_version = parsed["version"].value_or(0) == 1;
  document.for_each_setting("window", [&](auto name, auto value) {
    if (!is_first_version || !take_old_splitter(preferences.layout, name, value)) preferences.settings.set(name, value);
  });
  document.for_each_setting("layout", [&](auto name, auto value) { preferences.layout.set(name, value); });
  for (const TomlTable& recent : document.tables("recent", {"path"}))
    preferences.recent_files.push_back(recent.text("path"));
  return preferences;
}

void write_preferences(const Path& path, const Preferences& preferences) {
  std::string text = std::format("version = {}\n\n[window]\n", preferences_version);
  for (const Parameter& parameter : preferences.settings.all()) text += toml_line(parameter);
  text += "\n[layout]\n";
  for (const Parameter& parameter : preferences.layout.all()) text += toml_line(parameter);
  for (const std::string& file : preferences.recent_files)
    text += std::format("\n[[recent]]\npath = {}\n", toml_string(file));
  std::error_code reported_by_the_write;
  create_directories(path.parent_path(), reported_by_the_write);
  write_file(path, text, Overwrite::allow);
}

}  // namespace cellglass
