// The uniform block of shaders/common.glsl, in its std140 layout.
#pragma once

#include "app/render/palette.hpp"

namespace cellglass {

struct SceneUniforms {
  glm::mat4 view, edges;
  glm::vec4 cut;
  glm::vec4 slice_corner, slice_u, slice_v;
  glm::vec4 backdrop_top, backdrop_bottom, ink, accent, reject;
  ColourMap particle_map, cell_map;
  glm::vec2 viewport, focal;
  float near_plane, far_plane, radius_scale, pixel_scale;
  glm::vec2 particle_range, cell_range;
  glm::ivec2 slice_texels;
  int categorical, slice_axis;
  float slice_opacity, cutoff, skin;
  std::uint32_t spheres_in_first;

  bool operator==(const SceneUniforms&) const = default;
};

}  // namespace cellglass
