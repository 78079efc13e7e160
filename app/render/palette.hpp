// Every colour that the picture and the panels use.
#pragma once

#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <string_view>

namespace cellglass {

using ColourMap = std::array<glm::vec4, 10>;

struct Palette {
  glm::vec4 window, panel, field, field_hovered, border;
  glm::vec4 ink, muted;
  glm::vec4 accent, reject;
  glm::vec4 backdrop_top, backdrop_bottom;
};

const Palette& palette(bool dark);
/// From 0xRRGGBB.
glm::vec4 rgb(std::uint32_t hex);

/// Viridis (van der Walt and Smith) without its darkest sixth, which shading would turn black.
const ColourMap& particle_map();
/// From deep blue to the white of foam, with lightness rising evenly.
const ColourMap& water_map();
/// Cividis (Nuñez, Anderton and Renslow).
const ColourMap& cell_map();
glm::vec4 sample(const ColourMap& map, double share);

/// The same as the shaders give a cell, a warp or a rank.
glm::vec4 category_colour(int number);
/// A kernel has this colour wherever it appears.
glm::vec4 kernel_colour(std::string_view name);

}  // namespace cellglass
