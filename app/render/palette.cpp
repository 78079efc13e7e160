#include "app/render/palette.hpp"

#include <algorithm>
#include <numeric>

namespace cellglass {
namespace {

ColourMap map_of(const std::array<std::uint32_t, 10>& stops, double from) {
  ColourMap whole;
  ColourMap part;
  std::ranges::transform(stops, whole.begin(), rgb);
  for (std::size_t k = 0; k < part.size(); ++k) part[k] = sample(whole, std::lerp(from, 1, static_cast<double>(k) / 9));
  return part;
}

}  // namespace

glm::vec4 rgb(std::uint32_t hex) { return glm::vec4(hex >> 16, hex >> 8 & 255, hex & 255, 255) / 255.0F; }

const Palette& palette(bool dark) {
  static const Palette night{rgb(0x0C0F14), rgb(0x161B22), rgb(0x232A34), rgb(0x2F3946), rgb(0x2B333F), rgb(0xE4E9F0),
                             rgb(0x93A0B1), rgb(0x4DB5F2), rgb(0xF08A5A), rgb(0x1A212C), rgb(0x0B0E13)};
  static const Palette day{rgb(0xD9DEE5), rgb(0xFAFBFC), rgb(0xE7EBF0), rgb(0xD8DFE8), rgb(0xC9D0DA), rgb(0x1A212B),
                           rgb(0x566273), rgb(0x1579C2), rgb(0xD45E27), rgb(0xFFFFFF), rgb(0xE9EDF2)};
  return dark ? night : day;
}

const ColourMap& particle_map() {
  static const ColourMap map = map_of(
      {0x440154, 0x482878, 0x3E4989, 0x31688E, 0x26828E, 0x1F9E89, 0x35B779, 0x6ECE58, 0xB5DE2B, 0xFDE725}, 1.0 / 6);
  return map;
}

const ColourMap& water_map() {
  static const ColourMap map =
      map_of({0x0B4F96, 0x0E62A8, 0x1276B8, 0x1F89C6, 0x389CD1, 0x59AEDA, 0x7DC0E2, 0xA3D2EA, 0xC9E4F2, 0xEFF7FB}, 0);
  return map;
}

const ColourMap& cell_map() {
  static const ColourMap map =
      map_of({0x00224E, 0x123570, 0x3B496C, 0x575D6D, 0x707173, 0x8A8678, 0xA59C74, 0xC3B369, 0xE1CC55, 0xFEE838}, 0);
  return map;
}

glm::vec4 sample(const ColourMap& map, double share) {
  const double place = (share > 0 ? std::min(share, 1.0) : 0) * 8.999;
  const auto stop = static_cast<std::size_t>(place);
  return glm::mix(map[stop], map[stop + 1], static_cast<float>(place - std::floor(place)));
}

glm::vec4 category_colour(int number) {
  const float turn = glm::fract(static_cast<float>(number) * 0.618034F);
  return {0.62F + 0.33F * glm::cos(6.28318F * (turn + glm::vec3(0, 0.33, 0.67))), 1};
}

glm::vec4 kernel_colour(std::string_view name) {
  constexpr std::pair<std::string_view, std::uint32_t> known[] = {
      {"move", 0x5CC6A7},    {"zero", 0xC9B8A0},         {"count", 0xF2C14E},      {"scan", 0xF08A5A},
      {"fill", 0xE2638B},    {"reorder", 0xA583E6},      {"interact", 0x4C8FD9},   {"clock", 0x7C8796},
      {"summary", 0x6F9A8D}, {"draw buffers", 0x8FD0E8}, {"histograms", 0x9BCB5B}, {"scatter", 0xC873B8},
      {"spheres", 0xD9A679}, {"sort rows", 0x3FB8C9},    {"check skin", 0xB5524A}, {"round", 0xE6E08A},
      {"g(r)", 0x7A6FD0}};
  for (const auto& [kernel, colour] : known) {
    if (kernel == name) return rgb(colour);
  }
  return category_colour(std::accumulate(name.begin(), name.end(), 0));
}

}  // namespace cellglass
