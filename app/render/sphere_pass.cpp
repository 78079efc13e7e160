#include "app/render/sphere_pass.hpp"

#include <algorithm>
#include <bit>
#include <chrono>

namespace cellglass {
namespace {

Lens lens_of(const SceneUniforms& uniforms) {
  const auto packed = [](glm::vec4 v) { return Packed{{v.x, v.y, v.z}, v.w}; };
  const glm::mat4 rows = glm::transpose(uniforms.view);
  return {.view = {packed(rows[0]), packed(rows[1]), packed(rows[2])},
          .cut = packed(uniforms.cut),
          .focal_x = uniforms.focal.x,
          .focal_y = uniforms.focal.y,
          .near_plane = uniforms.near_plane,
          .radius_scale = uniforms.radius_scale,
          .cutoff = uniforms.cutoff,
          .width = static_cast<int>(uniforms.viewport.x),
          .height = static_cast<int>(uniforms.viewport.y)};
}

/// The best of three, so that compiling and allocating do not count.
double seconds_to(const std::function<void()>& draw) {
  double best = HUGE_VAL;
  for (int trial = 0; trial < 3; ++trial) {
    glFinish();
    const auto start = std::chrono::steady_clock::now();
    draw();
    glFinish();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace

SpherePass::SpherePass()
    : quads_(make_program("spheres.vert", "spheres.frag")), resolve_(make_program("screen.vert", "resolve.frag")) {}

void SpherePass::resize(Size size) {
  indices_ = make_texture(size, GL_R32UI);
  depths_ = make_texture(size, GL_DEPTH_COMPONENT32F);
  framebuffer_ = make_framebuffer(indices_, &depths_);
  size_ = size;
  drawn_.reset();
}

void SpherePass::draw(SharedBuffers& buffers, const SceneUniforms& uniforms, Rasteriser wanted) {
  const std::pair now(buffers.writes(), uniforms);
  if (std::exchange(drawn_, now) == now && buffers.stream_is_lent()) return buffers.bind();
  // A GPU's kernels would wait behind the slow step, and a trial beside it would be unfair.
  if (buffers.stream_is_lent())
    wanted = buffers.device().is_gpu() || last_used_ != Rasteriser::kernels ? Rasteriser::opengl : last_used_;
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glEnable(GL_DEPTH_TEST);
  if (!buffers.can_splat(lens_of(uniforms))) wanted = Rasteriser::opengl;
  last_used_ = wanted == Rasteriser::automatic ? choose(buffers, uniforms) : wanted;
  if (last_used_ == Rasteriser::kernels) {
    draw_with_kernels(buffers, uniforms, true);
  } else {
    draw_with_opengl(buffers, buffers.particles());
  }
  glDisable(GL_DEPTH_TEST);
}

Rasteriser SpherePass::choose(SharedBuffers& buffers, const SceneUniforms& uniforms) {
  constexpr Index most_in_trial = 1 << 20;
  const Index count = buffers.particles();
  const double area = static_cast<double>(uniforms.viewport.x) * uniforms.viewport.y;
  if (count < 1000) return Rasteriser::opengl;
  if (buffers.device().options().deterministic) return count >= 100'000 ? Rasteriser::kernels : Rasteriser::opengl;

  const std::pair<int, int> scale(std::bit_width(count), std::bit_width(static_cast<std::uint32_t>(area)));
  if (std::exchange(timed_at_, scale) == scale) return quicker_;
  const Index some = std::min(count, most_in_trial);
  const double by_opengl = seconds_to([&] { draw_with_opengl(buffers, some); }) * count / some;
  const double by_kernels = seconds_to([&] { draw_with_kernels(buffers, uniforms, false); });
  return quicker_ = by_kernels < by_opengl ? Rasteriser::kernels : Rasteriser::opengl;
}

void SpherePass::draw_with_opengl(const SharedBuffers& buffers, Index count) {
  const GLuint nobody[4] = {};
  const float farthest = 1;
  buffers.bind();
  glClearBufferuiv(GL_COLOR, 0, nobody);
  glClearBufferfv(GL_DEPTH, 0, &farthest);
  glUseProgram(quads_.name());
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * count));
}

void SpherePass::draw_with_kernels(SharedBuffers& buffers, const SceneUniforms& uniforms, bool timed) {
  const std::uint64_t* on_host = buffers.splat(lens_of(uniforms), timed);
  buffers.bind();
  if (on_host != nullptr) return upload(on_host, uniforms);
  glDepthFunc(GL_ALWAYS);
  glUseProgram(resolve_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glDepthFunc(GL_LESS);
}

/// What resolve.frag does, for a CPU, whose OpenGL is often slow software.
void SpherePass::upload(const std::uint64_t* pixels, const SceneUniforms& uniforms) {
  const std::size_t area = static_cast<std::size_t>(size_.width) * size_.height;
  const float near = uniforms.near_plane;
  const float scale = uniforms.far_plane / (uniforms.far_plane - near);
  host_indices_.resize(area);
  host_depths_.resize(area);
  for (std::size_t k = 0; k < area; ++k) {
    const auto distance = std::bit_cast<float>(static_cast<std::uint32_t>(pixels[k] >> 32));
    host_indices_[k] = static_cast<std::uint32_t>(pixels[k]);
    host_depths_[k] = pixels[k] == empty_pixel ? 1 : scale * (1 - near / distance);
  }
  const auto [width, height] = size_;
  glTextureSubImage2D(indices_.name(), 0, 0, 0, width, height, GL_RED_INTEGER, GL_UNSIGNED_INT, host_indices_.data());
  glTextureSubImage2D(depths_.name(), 0, 0, 0, width, height, GL_DEPTH_COMPONENT, GL_FLOAT, host_depths_.data());
}

}  // namespace cellglass
