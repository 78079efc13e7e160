// Stages whose labels have changed. Lessons may still use the old ones, and JSON and CSV keep them as keys.
#pragma once

#include <string_view>
#include <utility>

namespace cellglass {
namespace detail {

inline constexpr std::pair<std::string_view, std::string_view> changed_labels[] = {{"settle", "sort rows"},
                                                                                   {"tick", "clock"}};

}  // namespace detail

constexpr std::string_view present_label(std::string_view label) {
  for (const auto& [released, present] : detail::changed_labels) {
    if (label == released) return present;
  }
  return label;
}

constexpr std::string_view released_label(std::string_view label) {
  for (const auto& [released, present] : detail::changed_labels) {
    if (label == present) return released;
  }
  return label;
}

}  // namespace cellglass
