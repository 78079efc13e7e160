// What the window remembers between launches, in the XDG config folder.
#pragma once

#include "app/workspaces/plans.hpp"
#include "engine/io/files.hpp"

namespace cellglass {

inline constexpr int preferences_version = 2;

struct Preferences {
  Settings settings;
  Settings layout = default_layout();
  std::vector<std::string> recent_files;

  Preferences();
  void note_recent(const Path& path);
};

Path preferences_path();
/// The defaults if there is no file. Throws InputError if there is one that cannot be understood.
Preferences read_preferences(const Path& path);
void write_preferences(const Path& path, const Preferences& preferences);

}  // namespace cellglass
