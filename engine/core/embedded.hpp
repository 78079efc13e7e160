// Files compiled into the program by cellglass_embed, so that it needs no folder of assets beside it.
#pragma once

#include <span>
#include <string_view>

namespace cellglass {

struct EmbeddedFile {
  std::string_view name;
  std::string_view bytes;  ///< followed in memory by a zero byte
};

/// The bytes of the file called `name`, or nothing.
inline std::string_view find_embedded(std::span<const EmbeddedFile> files, std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return file.bytes;
  }
  return {};
}

}  // namespace cellglass
