// Draws the particles and overlays, and the heat map, from the buffers that kernels wrote.
#pragma once

#include <optional>
#include "app/render/palette.hpp"

#include "app/render/sphere_pass.hpp"
#include "app/viewer/camera.hpp"

namespace cellglass {

/// How a picture is rendered.
struct RenderOptions {
  Size size;
  float pixel_scale = 1;  ///< pixels to a line of unit width
  bool dark = true;
  bool transparent = false;  ///< then the colours are premultiplied
};

/// The one that the particles are drawn with.
inline const ColourMap& particle_map(const Appearance& look) {
  return look.body == Body::water ? water_map() : particle_map();
}

class SceneRenderer {
 public:
  SceneRenderer();

  const Target& draw(SharedBuffers& buffers, const Appearance& look, const Camera& camera,
                     const RenderOptions& options);
  const Target& draw_heat_map(const SharedBuffers& buffers, const Appearance& look, const RenderOptions& options);

  /// The particle nearest to a point of the last picture, which was shown at size `shown`. It waits for GL.
  std::optional<ParticleId> pick(const SharedBuffers& buffers, glm::vec2 point, glm::vec2 shown) const;

  /// What drew the spheres of the last picture; automatic if there has been none.
  Rasteriser rasteriser() const { return spheres_.last_used(); }

 private:
  void resize(Size size);
  void begin(const SceneUniforms& uniforms);
  void shade();
  void draw_overlays(const SharedBuffers& buffers, const Appearance& look);

  SpherePass spheres_;
  GlObject backdrop_, shade_, slice_, heat_, segments_, reach_;
  GlObject no_vertices_, uniforms_, outlines_;
  GlObject colour_with_depth_;
  Target colour_, heat_map_;
};

}  // namespace cellglass
