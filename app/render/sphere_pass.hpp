// Leaves the nearest sphere's index and depth in each pixel, by whichever of two rasterisers is quicker here.
#pragma once

#include "app/render/scene_uniforms.hpp"
#include "app/render/shared_buffers.hpp"
#include "app/viewer/appearance.hpp"

namespace cellglass {

class SpherePass {
 public:
  SpherePass();

  /// The uniforms must be bound. It leaves the buffers bound too.
  void draw(SharedBuffers& buffers, const SceneUniforms& uniforms, Rasteriser wanted);
  void resize(Size size);
  /// One more than the index, or 0 for none.
  const GlObject& indices() const { return indices_; }
  const GlObject& depths() const { return depths_; }
  Rasteriser last_used() const { return last_used_; }

 private:
  Rasteriser choose(SharedBuffers& buffers, const SceneUniforms& uniforms);
  void draw_with_opengl(const SharedBuffers& buffers, Index count);
  void draw_with_kernels(SharedBuffers& buffers, const SceneUniforms& uniforms, bool timed);
  void upload(const std::uint64_t* pixels, const SceneUniforms& uniforms);

  GlObject quads_, resolve_;
  Size size_;
  GlObject indices_, depths_, framebuffer_;
  std::vector<std::uint32_t> host_indices_;
  std::vector<float> host_depths_;
  Rasteriser last_used_ = Rasteriser::automatic;
  /// The count of writes to the buffers, and the view, that the indices and depths are of.
  std::optional<std::pair<std::uint64_t, SceneUniforms>> drawn_;
  Rasteriser quicker_ = Rasteriser::opengl;
  /// The powers of two of the particles and the pixels at which the two were last timed.
  std::pair<int, int> timed_at_{-1, -1};
};

}  // namespace cellglass
