// The fixed list of quantities that came before columns. Use the names of quantities_of() instead.
#pragma once

#include <cstdint>
#include <string_view>

namespace cellglass {

enum class Quantity : std::uint8_t { speed, velocity_x, potential_energy, neighbours, candidates, x, y, z };

namespace detail {

constexpr std::string_view name_of(Quantity quantity) {
  constexpr std::string_view names[] = {"speed", "velocity-x", "potential", "neighbours", "candidates", "x", "y", "z"};
  return names[static_cast<std::size_t>(quantity)];
}

}  // namespace detail
}  // namespace cellglass
