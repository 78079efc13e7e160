// Draws the particles and overlays, and the heat map, from the buffers that kernels wrote.
#pragma once

#include <optional>

#include "app/render/camera.hpp"
#include "app/render/sphere_pass.hpp"
#include "engine/physics/obstacles.hpp"

namespace cellglass {

/// Everything about one picture that is not in the buffers.
struct Picture {
  Box box;
  Obstacles obstacles;
  Grid grid;
  Slice slice;
  ColourBy colour = ColourBy::speed;
  Overlay overlay = Overlay::none;
  Rasteriser rasteriser = Rasteriser::automatic;
  bool cut_away = false;
  bool has_selection = false;
  float radius_scale = 1;
  Range particle_range{0, 1}, occupancy_range{0, 1}, field_range{0, 1};  ///< the values at the ends of the colour maps
  float cutoff = 1, skin = 0;

  bool is_categorical() const { return colour == ColourBy::cell || colour >= ColourBy::warp; }
  bool shows_field() const { return overlay >= Overlay::density; }
  bool shows_slice() const { return overlay == Overlay::occupancy || shows_field(); }
};

/// How a picture is rendered.
struct Finish {
  Size size;
  float pixel_scale = 1;  ///< pixels to a line of unit width
  bool dark = true;
  bool transparent = false;  ///< then the colours are premultiplied
};

class SceneRenderer {
 public:
  SceneRenderer();

  const Target& draw(SharedBuffers& buffers, const Picture& picture, const Camera& camera, const Finish& finish);
  const Target& draw_heat_map(const SharedBuffers& buffers, const Picture& picture, const Finish& finish);

  /// The particle nearest to a point of the last picture, which was shown at size `shown`. It waits for GL.
  std::optional<ParticleId> pick(const SharedBuffers& buffers, glm::vec2 point, glm::vec2 shown) const;

  /// What drew the spheres of the last picture; automatic if there has been none.
  Rasteriser rasteriser() const { return spheres_.last_used(); }

 private:
  void resize(Size size);
  void begin(const SceneUniforms& uniforms);
  void shade();
  void draw_overlays(const SharedBuffers& buffers, const Picture& picture);

  SpherePass spheres_;
  GlObject backdrop_, shade_, slice_, heat_, segments_, reach_;
  GlObject no_vertices_, uniforms_, outlines_;
  GlObject colour_with_depth_;
  Target colour_, heat_map_;
};

}  // namespace cellglass
