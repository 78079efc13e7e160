// Looking at what the program left on disk, and making a disk seem full.
#pragma once

#include <map>

#include "tests/app/support.hpp"

namespace cellglass {

inline std::string bytes_in(const Path& path) { return read_file(path, 1 << 26); }

/// Every file and folder under this one, hidden or not, with a digest of its bytes.
inline std::map<std::string, std::size_t> contents_of(const Scratch& scratch) {
  std::map<std::string, std::size_t> contents;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.path())) {
    contents[entry.path().lexically_relative(scratch.path())] =
        entry.is_regular_file() ? std::hash<std::string>()(bytes_in(entry.path())) : 0;
  }
  return contents;
}

/// A limit on the size of files fails a write just as a full disk does.
inline Process::Outcome run_with_room_for(int kibibytes, const Words& command) {
  return Process(Words{"sh", "-c", R"(ulimit -f "$0"; exec "$@")", std::to_string(2 * kibibytes)} + command).finish();
}

/// Its checkpoint takes under 32 KiB.
inline Words small_melt(const std::string& steps) {
  return {"simulate", "melt", "--set", "particles=256", "--deterministic", "--threads", "1", "--steps", steps};
}

}  // namespace cellglass
