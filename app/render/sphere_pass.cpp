#include "app/render/sphere_pass.hpp"

#include <algorithm>
#include <bit>
#include <chrono>

namespace cellglass {
namespace {

Lens lens_of(const SceneUniforms& uniforms, bool birds) {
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
          .height = static_cast<int>(uniforms.viewport.y),
          .clip = packed(uniforms.clip),
          .flat_distance = uniforms.flat_distance,
          .isolates = uniforms.isolates != 0,
          .has_birds = birds,
          .wings_across = packed(uniforms.wings_across).vector};
}

std::vector<Lens> lenses_of(std::span<const Sight> sights, bool birds) {
  std::vector<Lens> lenses;
  for (const Sight& sight : sights) lenses.push_back(lens_of(sight.uniforms, birds));
  return lenses;
}

}  // namespace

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

void Sight::set(const SceneUniforms& wanted) {
  uniforms = wanted;
  glNamedBufferSubData(uniform_buffer.name(), 0, sizeof uniforms, &uniforms);
  const Size wanted_size{static_cast<int>(uniforms.viewport.x), static_cast<int>(uniforms.viewport.y)};
  if (wanted_size == size) return;
  indices = make_texture(wanted_size, GL_R32UI);
  depths = make_texture(wanted_size, GL_DEPTH_COMPONENT32F);
  framebuffer = make_framebuffer(indices, &depths);
  size = wanted_size;
}

void Sight::bind() const {
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, uniform_buffer.name());
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
  glViewport(0, 0, size.width, size.height);
}

void SpherePass::draw(Shaders& shaders, SharedBuffers& buffers, const SceneUniforms& camera,
                      const std::optional<SceneUniforms>& sun, const Appearance& look) {
  const std::pair now(buffers.writes(), camera);
  if (std::exchange(drawn_, now) == now && buffers.stream_is_lent()) return buffers.bind();
  sights_[0].set(camera);
  if (sun) sights_[1].set(*sun);
  const Job job{shaders, buffers, std::span(sights_).first(sun ? 2 : 1), look.body == Body::birds};
  Rasteriser wanted = look.rasteriser;
  // A GPU's kernels would wait behind the slow step, and a trial beside it would be unfair.
  if (buffers.stream_is_lent())
    wanted = buffers.device().is_gpu() || last_used_ != Rasteriser::kernels ? Rasteriser::opengl : last_used_;
  if (!buffers.can_splat(lenses_of(job.sights, job.birds))) wanted = Rasteriser::opengl;
  last_used_ = wanted == Rasteriser::automatic ? choose(job) : wanted;
  last_used_ == Rasteriser::kernels ? draw_with_kernels(job, true) : draw_with_opengl(job, buffers.particles());
}

Rasteriser SpherePass::choose(const Job& job) {
  constexpr Index most_in_trial = 1 << 20;
  const Index count = job.buffers.particles();
  if (count < 1000) return Rasteriser::opengl;
  if (job.buffers.device().options().deterministic) return count >= 100'000 ? Rasteriser::kernels : Rasteriser::opengl;

  const auto area = static_cast<std::uint32_t>(seen().size.width) * seen().size.height;
  const std::pair<int, int> scale(std::bit_width(count), std::bit_width(area));
  // Lower effects draw fewer pixels, which must not set off a trial at every change between them.
  if (scale.first == timed_at_.first && std::abs(scale.second - timed_at_.second) < 3) return quicker_;
  timed_at_ = scale;
  const Index some = std::min(count, most_in_trial);
  const double by_opengl = seconds_to([&] { draw_with_opengl(job, some); }) * count / some;
  const double by_kernels = seconds_to([&] { draw_with_kernels(job, false); });
  return quicker_ = by_kernels < by_opengl ? Rasteriser::kernels : Rasteriser::opengl;
}

void SpherePass::draw_with_opengl(const Job& job, Index count) {
  const GLuint nobody[4] = {};
  const float farthest = 1;
  job.buffers.bind();
  for (const Sight& sight : job.sights) {
    sight.bind();
    glClearBufferuiv(GL_COLOR, 0, nobody);
    glClearBufferfv(GL_DEPTH, 0, &farthest);
    job.shaders.draw("spheres", static_cast<GLsizei>(6 * count), {.birds = job.birds});
  }
}

void SpherePass::draw_with_kernels(const Job& job, bool timed) {
  const std::uint64_t* on_host = job.buffers.splat(lenses_of(job.sights, job.birds), timed);
  job.buffers.bind();
  glDepthFunc(GL_ALWAYS);
  for (const Sight& sight : job.sights) {
    sight.bind();
    on_host != nullptr ? upload(on_host + sight.uniforms.first_pixel, sight)
                       : job.shaders.draw("resolve", 3, {}, "screen");
  }
  glDepthFunc(GL_LESS);
}

/// What resolve.frag does, for a CPU, whose OpenGL is often slow software.
void SpherePass::upload(const std::uint64_t* pixels, const Sight& sight) {
  const auto [width, height] = sight.size;
  const std::size_t area = static_cast<std::size_t>(width) * height;
  const float near = sight.uniforms.near_plane;
  const float far = sight.uniforms.far_plane;
  const bool is_flat = sight.uniforms.flat_distance > 0;
  host_indices_.resize(std::max(area, host_indices_.size()));
  host_depths_.resize(host_indices_.size());
  for (std::size_t k = 0; k < area; ++k) {
    const auto distance = std::bit_cast<float>(static_cast<std::uint32_t>(pixels[k] >> 32));
    host_indices_[k] = static_cast<std::uint32_t>(pixels[k]);
    host_depths_[k] = pixels[k] == empty_pixel
                          ? 1
                          : (distance - near) * (is_flat ? 1 : far) / ((far - near) * (is_flat ? 1 : distance));
  }
  glTextureSubImage2D(sight.indices.name(), 0, 0, 0, width, height, GL_RED_INTEGER, GL_UNSIGNED_INT,
                      host_indices_.data());
  glTextureSubImage2D(sight.depths.name(), 0, 0, 0, width, height, GL_DEPTH_COMPONENT, GL_FLOAT, host_depths_.data());
}

}  // namespace cellglass
