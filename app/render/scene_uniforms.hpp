// The uniform block of shaders/common.glsl, in its std140 layout.
#pragma once

#include "app/render/palette.hpp"
#include "app/render/size.hpp"
#include "app/viewer/appearance.hpp"
#include "app/viewer/camera.hpp"

namespace cellglass {

/// How a picture is rendered.
struct RenderOptions {
  Size size;
  float pixel_scale = 1;  ///< pixels to a line of unit width
  bool dark = true;
  bool transparent = false;  ///< then the colours are premultiplied
  bool is_supersampled = false;
  /// What drawing may take, when the effects are automatic. With 0 they do not depend on timing.
  double seconds_allowed = 0;
};

struct SceneUniforms {
  glm::mat4 view, edges, to_light;
  glm::vec4 clip, cut;
  glm::vec4 slice_corner, slice_u, slice_v;
  glm::vec4 sun, sky, wings_across, floor_centre;
  glm::vec4 backdrop_top, backdrop_bottom, ink, accent, reject;
  ColourMap particle_map, cell_map;
  glm::vec2 viewport, focal;
  float near_plane, far_plane, radius_scale, pixel_scale;
  glm::vec2 particle_range, cell_range;
  glm::ivec2 slice_texels;
  int paint, slice_axis;
  float slice_opacity, cutoff, skin;
  std::uint32_t spheres_in_first;
  float flat_distance, typical_radius, shadow_blur;
  std::uint32_t first_pixel;
  int isolates, isolates_lit, is_2d, unused;

  bool operator==(const SceneUniforms&) const = default;
};

/// The one that the particles are drawn with.
inline const ColourMap& particle_map(const Appearance& look) {
  return look.body == Body::water ? water_map() : particle_map();
}

/// All that needs no camera.
SceneUniforms uniforms_for(const Appearance& look, const RenderOptions& options);
SceneUniforms uniforms_for(const Appearance& look, const RenderOptions& options, const Camera& camera);
/// The same scene as the sun sees it, in a square of `side` pixels. It tells `seen` how to look its shadows up.
SceneUniforms from_the_sun(SceneUniforms& seen, const Appearance& look, int side, int blur_taps);

}  // namespace cellglass
