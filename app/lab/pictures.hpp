// The pictures that are drawn from a trace.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cellglass {

enum class Picture : std::uint8_t { none, blocks, sectors, lanes, banks, atomics, scan_tree, race };

/// By the name of its panel; none for any other panel.
constexpr Picture picture_named(std::string_view panel) {
  constexpr std::array names{"", "blocks", "sectors", "lanes", "banks", "atomics", "scan-tree", "lost-update"};
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (panel == names[k]) return static_cast<Picture>(k);
  }
  return Picture::none;
}

}  // namespace cellglass
