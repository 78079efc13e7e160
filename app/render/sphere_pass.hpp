// Leaves the nearest particle's index and depth in each pixel, by whichever of two rasterisers is quicker here.
#pragma once

#include "app/render/scene_uniforms.hpp"
#include "app/render/shaders.hpp"
#include "app/render/shared_buffers.hpp"

namespace cellglass {

/// What the camera, or the sun, sees in each pixel.
struct Sight {
  Size size;
  GlObject indices;  ///< one more than the particle's, or 0 for none
  GlObject depths, framebuffer;
  SceneUniforms uniforms{};
  GlObject uniform_buffer = make_buffer(sizeof(SceneUniforms));

  /// Takes its size from them.
  void set(const SceneUniforms& wanted);
  /// Its uniforms, its framebuffer and its viewport.
  void bind() const;
};

/// The best of three, so that compiling and allocating do not count.
double seconds_to(const std::function<void()>& draw);

class SpherePass {
 public:
  /// It leaves the buffers bound. Without `sun`, sunlit() is left as it was.
  void draw(Shaders& shaders, SharedBuffers& buffers, const SceneUniforms& camera,
            const std::optional<SceneUniforms>& sun, const Appearance& look);

  const Sight& seen() const { return sights_[0]; }
  const Sight& sunlit() const { return sights_[1]; }
  Rasteriser last_used() const { return last_used_; }

 private:
  struct Job {
    Shaders& shaders;
    SharedBuffers& buffers;
    std::span<const Sight> sights;
    bool birds;
  };

  Rasteriser choose(const Job& job);
  static void draw_with_opengl(const Job& job, Index count);
  void draw_with_kernels(const Job& job, bool timed);
  void upload(const std::uint64_t* pixels, const Sight& sight);

  std::array<Sight, 2> sights_;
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
