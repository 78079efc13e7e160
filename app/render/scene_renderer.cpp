#include "app/render/scene_renderer.hpp"

namespace cellglass {
namespace {

/// The edges of the box, in shares of it.
std::vector<Segment> outline_of(const Box& box) {
  std::vector<Segment> edges;
  if (box.is_open(0) && box.is_open(1)) return edges;
  for (int k = 0; k < 1 << box.dimensions; ++k) {
    const Vec3 from = Vector3<int>{k & 1, k >> 1 & 1, k >> 2}.as<float>();
    for (int axis = 0; axis < box.dimensions; ++axis) {
      Vec3 to = from;
      to[axis] = 1;
      if (to != from) edges.push_back({.from = from, .to = to});
    }
  }
  return edges;
}

void draw_indirect(std::size_t offset) {
  glDrawArraysIndirect(GL_TRIANGLES, reinterpret_cast<const void*>(offset));  // NOLINT(performance-no-int-to-ptr)
}

/// The texture units of shaders/light.glsl.
enum Unit : std::uint8_t { indices_unit, depths_unit, shadows_unit, source_unit };

/// The pixel, from the top left of a framebuffer, under a point of a window or widget that it fills. On a HiDPI
/// screen the two differ in size.
glm::ivec2 pixel_under(glm::vec2 point, glm::vec2 window, Size framebuffer) {
  const glm::ivec2 pixels(framebuffer.width, framebuffer.height);
  return glm::clamp(glm::ivec2(point * glm::vec2(pixels) / window), glm::ivec2(0), pixels - 1);
}

}  // namespace

SceneRenderer::SceneRenderer(bool uses_compute)
    : shaders_(uses_compute),
      no_vertices_(make_vertex_array()),
      heat_uniforms_(make_buffer(sizeof(SceneUniforms))),
      outline_(make_buffer(offsetof(Marks, segments) + 12 * sizeof(Segment))),
      with_depths_(make_framebuffer({})) {}

void SceneRenderer::begin() {
  glBindVertexArray(no_vertices_.name());
  for (const GLenum feature : {GL_BLEND, GL_DEPTH_TEST, GL_SCISSOR_TEST}) glDisable(feature);
}

const Target& SceneRenderer::draw(SharedBuffers& buffers, const Appearance& look, const Camera& camera,
                                  const RenderOptions& options) {
  const bool may_time = options.seconds_allowed > 0 && !buffers.device().options().deterministic;
  if (look.effects != Effects::automatic) {
    effects_ = look.effects;
  } else if (!may_time) {
    effects_ = !gl_is_software() || options.is_supersampled ? Effects::high
               : options.seconds_allowed > 0                ? Effects::low
                                                            : Effects::medium;
  } else if (!buffers.stream_is_lent()) {  // a trial beside a slow step would be unfair
    const EffectsTrial::Work work{1.0 * buffers.particles(), 1.0 * options.size.width * options.size.height, look.body};
    effects_ = trial_.choose(work, options.seconds_allowed, [&](Effects level) {
      return seconds_to([&] { draw_with(level, buffers, look, camera, options); });
    });
  }
  draw_with(effects_, buffers, look, camera, options);
  return colour_;
}

void SceneRenderer::draw_with(Effects effects, SharedBuffers& buffers, const Appearance& look, const Camera& camera,
                              RenderOptions options) {
  const EffectSettings& settings = settings_of(effects);
  const auto scaled = [&](int side) {
    return std::max(static_cast<int>(static_cast<float>(side) * settings.resolution), 1);
  };
  options.size = {scaled(options.size.width), scaled(options.size.height)};
  options.pixel_scale *= settings.resolution;
  // A close-up of a selection is diagram more than landscape.
  const bool has_depth = look.box.dimensions == 3 && !look.isolates_selection();
  const Variant lighting{.occlusion_taps = look.box.dimensions == 3 ? settings.occlusion_taps : 0,
                         .shadows = has_depth && settings.shadow_side > 0,
                         .floor = has_depth && look.has_floor,
                         .birds = look.body == Body::birds};

  SceneUniforms uniforms = uniforms_for(look, options, camera);
  uniforms.spheres_in_first = buffers.spheres_in_one_binding();
  std::optional<SceneUniforms> sun;
  if (lighting.shadows) sun = from_the_sun(uniforms, look, settings.shadow_side, settings.shadow_taps);
  obstacles_.update(look.box, look.obstacles);
  colour_.resize(options.size);

  begin();
  glEnable(GL_DEPTH_TEST);
  spheres_.draw(shaders_, buffers, uniforms, sun, look);
  if (sun) blur_shadows(settings.shadow_taps);
  spheres_.seen().bind();
  obstacles_.draw(shaders_, ObstacleMesh::Pass::depths);
  glBindTextureUnit(indices_unit, spheres_.seen().indices.name());
  glBindTextureUnit(depths_unit, spheres_.seen().depths.name());
  glDepthMask(GL_FALSE);
  glTextureBarrier();  // the depths are read as well as tested
  if (look.body == Body::water) smooth_water(settings.water_taps);

  const bool smooths = settings.smooths_edges && !options.is_supersampled;
  if (smooths) jagged_.resize(options.size);
  shade(smooths ? jagged_ : colour_, look, lighting);
  if (smooths) {
    glBindTextureUnit(source_unit, jagged_.texture.name());
    shaders_.fill(colour_, "smooth_edges");
  }
  glBindTextures(indices_unit, 4, nullptr);
  draw_overlays(buffers, look);
  glDepthMask(GL_TRUE);
}

void SceneRenderer::blur_shadows(int taps) {
  const Sight& sunlit = spheres_.sunlit();
  sunlit.bind();
  obstacles_.draw(shaders_, ObstacleMesh::Pass::depths);
  glBindTextureUnit(depths_unit, sunlit.depths.name());
  for (const int pass : {0, 1}) {
    shadows_[pass].resize(sunlit.size);
    shaders_.fill(shadows_[pass], "shadow", {.pass = pass, .blur_taps = taps});
    glBindTextureUnit(pass == 0 ? source_unit : shadows_unit, shadows_[pass].texture.name());
  }
}

void SceneRenderer::smooth_water(int taps) {
  for (int pass = 0; pass < 7; ++pass) {
    Target& target = water_[pass % 2];
    target.resize(colour_.size);
    const bool is_wide = pass == 3 || pass == 4;
    shaders_.fill(target, "smooth_water", {.pass = pass, .blur_taps = pass == 0 ? 0 : is_wide ? taps : (taps + 1) / 2});
    glBindTextureUnit(source_unit, target.texture.name());
  }
}

void SceneRenderer::bind_with_depths(const Target& picture) {
  glNamedFramebufferTexture(with_depths_.name(), GL_COLOR_ATTACHMENT0, picture.texture.name(), 0);
  glNamedFramebufferTexture(with_depths_.name(), GL_DEPTH_ATTACHMENT, spheres_.seen().depths.name(), 0);
  picture.bind();
  glBindFramebuffer(GL_FRAMEBUFFER, with_depths_.name());
}

/// The depth test sends each pixel to the backdrop's shader or to the particles'.
void SceneRenderer::shade(const Target& picture, const Appearance& look, const Variant& lighting) {
  const bool is_water = look.body == Body::water;
  bind_with_depths(picture);
  glDepthRange(1, 1);
  glDepthFunc(GL_LEQUAL);
  shaders_.fill_bound(picture, "backdrop", {.shadows = lighting.shadows, .floor = lighting.floor});
  glDepthFunc(GL_GREATER);
  shaders_.fill_bound(picture, "particles", is_water ? Variant() : lighting);
  glDepthRange(0, 1);
  glDepthFunc(GL_LEQUAL);
  obstacles_.draw(shaders_, ObstacleMesh::Pass::stone, lighting);
  glDepthFunc(GL_LESS);
  if (is_water) shaders_.fill(picture, "water", {.shadows = lighting.shadows});
}

void SceneRenderer::draw_overlays(const SharedBuffers& buffers, const Appearance& look) {
  colour_.bind();
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  if (look.has_selection) shaders_.draw("reach", 3, {}, "screen");

  bind_with_depths(colour_);
  if (look.shows_field()) glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffers.name(SharedBuffers::field));
  if (look.shows_slice()) shaders_.draw("slice", 6);
  obstacles_.draw(shaders_, ObstacleMesh::Pass::glass);

  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffers.name(SharedBuffers::marks));
  shaders_.use("solids");
  draw_indirect(offsetof(Marks, solid_vertices));
  shaders_.use("images");
  draw_indirect(offsetof(Marks, image_vertices));
  if (look.motion.trails || look.motion.arrow_time > 0) {
    glDepthFunc(GL_GEQUAL);
    shaders_.use("segments", {.pass = 1});
    draw_indirect(0);
    glDepthFunc(GL_LESS);
  }
  shaders_.use("segments");
  draw_indirect(0);

  const std::vector<Segment> outline = outline_of(look.box);
  glNamedBufferSubData(outline_.name(), offsetof(Marks, segments),
                       static_cast<GLsizeiptr>(std::span(outline).size_bytes()), outline.data());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, outline_.name());
  shaders_.draw("segments", static_cast<GLsizei>(6 * outline.size()));
}

const Target& SceneRenderer::draw_heat_map(const SharedBuffers& buffers, const Appearance& look,
                                           const RenderOptions& options) {
  heat_map_.resize(options.size);
  const SceneUniforms uniforms = uniforms_for(look, options);
  glNamedBufferSubData(heat_uniforms_.name(), 0, sizeof uniforms, &uniforms);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, heat_uniforms_.name());
  begin();
  buffers.bind();
  heat_map_.bind();
  shaders_.draw("slice", 3, {}, "screen");
  return heat_map_;
}

std::optional<ParticleId> SceneRenderer::pick(const SharedBuffers& buffers, glm::vec2 point, glm::vec2 shown) const {
  // A distant particle is a pixel or two across, so a near miss counts.
  constexpr int slack = 6;
  glm::ivec2 pixel = pixel_under(point, shown, colour_.size);
  pixel.y = colour_.size.height - 1 - pixel.y;
  const glm::ivec2 low = glm::max(pixel - slack, 0);
  const glm::ivec2 extent = glm::min(pixel + slack + 1, glm::ivec2(colour_.size.width, colour_.size.height)) - low;
  std::array<GLuint, std::size_t{2 * slack + 1} * (2 * slack + 1)> indices{};
  glGetTextureSubImage(spheres_.seen().indices.name(), 0, low.x, low.y, 0, extent.x, extent.y, 1, GL_RED_INTEGER,
                       GL_UNSIGNED_INT, sizeof indices, indices.data());

  GLuint nearest = 0;
  int least = INT32_MAX;
  for (int k = 0; k < extent.x * extent.y; ++k) {
    const glm::ivec2 miss = low + glm::ivec2(k % extent.x, k / extent.x) - pixel;
    if (indices[k] == 0 || miss.x * miss.x + miss.y * miss.y >= least) continue;
    least = miss.x * miss.x + miss.y * miss.y;
    nearest = indices[k];
  }
  if (nearest == 0 || nearest > buffers.particles()) return std::nullopt;
  Sphere sphere{};
  glGetNamedBufferSubData(buffers.name(SharedBuffers::spheres), static_cast<GLintptr>((nearest - 1) * sizeof sphere),
                          sizeof sphere, &sphere);
  return sphere.tag / 4;
}

}  // namespace cellglass
