// Draws the particles and overlays, and the heat map, from the buffers that kernels wrote.
#pragma once

#include "app/render/effects.hpp"
#include "app/render/obstacle_mesh.hpp"
#include "app/render/sphere_pass.hpp"

namespace cellglass {

class SceneRenderer {
 public:
  explicit SceneRenderer(bool uses_compute = !gl_is_software());

  /// With the lowest effects, the picture is smaller than was asked for.
  const Target& draw(SharedBuffers& buffers, const Appearance& look, const Camera& camera,
                     const RenderOptions& options);
  const Target& draw_heat_map(const SharedBuffers& buffers, const Appearance& look, const RenderOptions& options);

  /// The particle nearest to a point of the last picture, which was shown at size `shown`. It waits for GL.
  std::optional<ParticleId> pick(const SharedBuffers& buffers, glm::vec2 point, glm::vec2 shown) const;

  /// What drew the spheres of the last picture, and with what effects; automatic if there has been none.
  Rasteriser rasteriser() const { return spheres_.last_used(); }
  Effects effects() const { return effects_; }

 private:
  void begin();
  void draw_with(Effects effects, SharedBuffers& buffers, const Appearance& look, const Camera& camera,
                 RenderOptions options);
  void blur_shadows(int taps);
  void smooth_water(int taps);
  void bind_with_depths(const Target& picture);
  void shade(const Target& picture, const Appearance& look, const Variant& lighting);
  void draw_overlays(const SharedBuffers& buffers, const Appearance& look);

  Shaders shaders_;
  SpherePass spheres_;
  ObstacleMesh obstacles_;
  EffectsTrial trial_;
  Effects effects_ = Effects::automatic;
  GlObject no_vertices_, heat_uniforms_, outline_;
  std::array<Target, 2> shadows_{{{.format = GL_RG16}, {.format = GL_RG16}}};
  std::array<Target, 2> water_{{{.format = GL_RGBA32F}, {.format = GL_RGBA32F}}};
  Target colour_, jagged_, heat_map_;
  GlObject with_depths_;  ///< a framebuffer of the spheres' depths, and whichever picture is being drawn
};

}  // namespace cellglass
