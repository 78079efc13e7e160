// Leaves the nearest sphere's index and depth in each pixel, by whichever of two rasterisers is quicker here.
#pragma once

#include "app/render/scene_uniforms.hpp"
#include "app/render/shared_buffers.hpp"

namespace cellglass {

/// In the order of the choices of the display's parameter.
enum class Rasteriser : std::uint8_t { automatic, opengl, kernels };

class SpherePass {
 public:
  SpherePass();

  /// Into the framebuffer that is bound, whose uniforms must be bound too. It leaves the buffers bound.
  void draw(SharedBuffers& buffers, const SceneUniforms& uniforms, Rasteriser wanted);
  Rasteriser last_used() const { return last_used_; }

 private:
  Rasteriser choose(SharedBuffers& buffers, const SceneUniforms& uniforms);
  void draw_with_opengl(const SharedBuffers& buffers, Index count);
  void draw_with_kernels(SharedBuffers& buffers, const SceneUniforms& uniforms, bool timed);

  GlObject quads_, resolve_;
  Rasteriser last_used_ = Rasteriser::automatic;
  Rasteriser quicker_ = Rasteriser::opengl;
  /// The powers of two of the particles and the pixels at which the two were last timed.
  std::pair<int, int> timed_at_{-1, -1};
};

}  // namespace cellglass
