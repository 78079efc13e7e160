#include "app/render/scene_renderer.hpp"

#include "app/render/outlines.hpp"

namespace cellglass {
namespace {

SceneUniforms uniforms_for(const Appearance& look, const RenderOptions& options) {
  const Palette& colours = palette(options.dark);
  const float backdrop = options.transparent ? 0 : 1;
  const auto edge = [&](Vec3d shares) { return glm::vec4(to_glm(look.box.along_edges(shares)), 0); };
  return {.edges = {edge({1, 0, 0}), edge({0, 1, 0}), edge({0, 0, 1}), {0, 0, 0, 1}},
          .cut = {0, 0, 0, -1e30F},
          .backdrop_top = colours.backdrop_top * backdrop,
          .backdrop_bottom = colours.backdrop_bottom * backdrop,
          .ink = colours.ink,
          .accent = colours.accent,
          .reject = colours.reject,
          .particle_map = particle_map(),
          .cell_map = cell_map(),
          .viewport = {options.size.width, options.size.height},
          .radius_scale = look.radius_scale,
          .pixel_scale = options.pixel_scale,
          .particle_range = {look.particle_range.low, look.particle_range.high},
          .cell_range = {look.occupancy_range.low, look.occupancy_range.high},
          .slice_texels = {look.slice.texels[look.slice.u], look.slice.texels[look.slice.v]},
          .categorical = look.is_categorical() ? 1 : 0,
          .slice_axis = look.slice.axis,
          .slice_opacity = 1,
          .cutoff = look.cutoff,
          .skin = look.skin};
}

/// With the near side cut away, the tiles cap the face of the layer that is towards the camera. Otherwise they hang
/// in the middle of it or, in 2D, lie behind the particles.
void place_slice(SceneUniforms& uniforms, const Appearance& look, const Camera& camera) {
  const Slice& slice = look.slice;
  const auto share = [&](int axis, double texels) { return texels * slice.pooled[axis] / look.grid.shape()[axis]; };
  uniforms.slice_u[slice.u] = static_cast<float>(share(slice.u, slice.texels[slice.u]));
  uniforms.slice_v[slice.v] = static_cast<float>(share(slice.v, slice.texels[slice.v]));
  if (look.shows_field()) uniforms.cell_range = {look.field_range.low, look.field_range.high};
  uniforms.slice_opacity = look.box.dimensions == 2 ? 0.55F : 0.7F;
  if (look.box.dimensions == 2) return;

  double level = share(slice.axis, slice.layer + 0.5);
  if (look.cut_away && look.shows_slice()) {
    const double side = look.box.fractions(camera.eye())[slice.axis] > level ? 1 : -1;
    level += side * share(slice.axis, 0.5);
    const glm::vec4 across = glm::transpose(glm::inverse(glm::dmat4(uniforms.edges)))[slice.axis];
    uniforms.cut = glm::vec4(glm::vec3(across), -level) * static_cast<float>(side * look.box.widths()[slice.axis]);
    uniforms.slice_opacity = 0.9F;
  }
  uniforms.slice_corner[slice.axis] = static_cast<float>(level);
}

void draw_with(const GlObject& program, GLsizei vertices) {
  glUseProgram(program.name());
  glDrawArrays(GL_TRIANGLES, 0, vertices);
}

/// The pixel, from the top left of a framebuffer, under a point of a window or widget that it fills. On a HiDPI
/// screen the two differ in size.
glm::ivec2 pixel_under(glm::vec2 point, glm::vec2 window, Size framebuffer) {
  const glm::ivec2 pixels(framebuffer.width, framebuffer.height);
  return glm::clamp(glm::ivec2(point * glm::vec2(pixels) / window), glm::ivec2(0), pixels - 1);
}

}  // namespace

SceneRenderer::SceneRenderer()
    : backdrop_(make_program("screen.vert", "backdrop.frag")),
      shade_(make_program("screen.vert", "shade.frag")),
      slice_(make_program("slice.vert", "slice.frag")),
      heat_(make_program("screen.vert", "slice.frag")),
      segments_(make_program("segments.vert", "segments.frag")),
      reach_(make_program("screen.vert", "reach.frag")),
      no_vertices_(make_vertex_array()),
      uniforms_(make_buffer(sizeof(SceneUniforms))),
      outlines_(make_buffer(offsetof(Marks, segments) + (1 << 15) * sizeof(Segment))) {}

void SceneRenderer::resize(Size size) {
  if (size == colour_.size) return;
  spheres_.resize(size);
  colour_.resize(size);
  colour_with_depth_ = make_framebuffer(colour_.texture, &spheres_.depths());
}

void SceneRenderer::begin(const SceneUniforms& uniforms) {
  glNamedBufferSubData(uniforms_.name(), 0, sizeof uniforms, &uniforms);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, uniforms_.name());
  glBindVertexArray(no_vertices_.name());
  for (const GLenum feature : {GL_BLEND, GL_DEPTH_TEST, GL_SCISSOR_TEST}) glDisable(feature);
}

const Target& SceneRenderer::draw(SharedBuffers& buffers, const Appearance& look, const Camera& camera,
                                  const RenderOptions& options) {
  resize(options.size);
  SceneUniforms uniforms = uniforms_for(look, options);
  uniforms.view = camera.view_from(look.box.origin);
  uniforms.focal = camera.focal;
  uniforms.near_plane = static_cast<float>(camera.near_plane);
  uniforms.far_plane = static_cast<float>(camera.far_plane);
  place_slice(uniforms, look, camera);
  uniforms.spheres_in_first = buffers.spheres_in_one_binding();
  begin(uniforms);
  glViewport(0, 0, options.size.width, options.size.height);
  spheres_.draw(buffers, uniforms, look.rasteriser);

  glBindFramebuffer(GL_FRAMEBUFFER, colour_with_depth_.name());
  shade();
  draw_overlays(buffers, look);
  return colour_;
}

/// The depth test sends each pixel to one shader or the other. A software renderer would run both sides of a branch.
void SceneRenderer::shade() {
  glEnable(GL_DEPTH_TEST);
  glDepthMask(GL_FALSE);
  glDepthRange(1, 1);
  glDepthFunc(GL_LEQUAL);
  draw_with(backdrop_, 3);
  glDepthFunc(GL_GREATER);
  glTextureBarrier();  // the depths are read as well as tested
  glBindTextureUnit(0, spheres_.indices().name());
  glBindTextureUnit(1, spheres_.depths().name());
  draw_with(shade_, 3);
  for (const GLuint unit : {0, 1}) glBindTextureUnit(unit, 0);
  glDepthFunc(GL_LESS);
  glDepthRange(0, 1);
  glDepthMask(GL_TRUE);
  glDisable(GL_DEPTH_TEST);
}

void SceneRenderer::draw_overlays(const SharedBuffers& buffers, const Appearance& look) {
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  if (look.has_selection) draw_with(reach_, 3);

  glEnable(GL_DEPTH_TEST);
  glDepthMask(GL_FALSE);
  if (look.shows_field()) glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffers.name(SharedBuffers::field));
  if (look.shows_slice()) draw_with(slice_, 6);

  glUseProgram(segments_.name());
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffers.name(SharedBuffers::marks));
  glDrawArraysIndirect(GL_TRIANGLES, nullptr);

  const std::vector<Segment> outlines = outlines_of(look.box, look.obstacles);
  glNamedBufferSubData(outlines_.name(), offsetof(Marks, segments),
                       static_cast<GLsizeiptr>(std::span(outlines).size_bytes()), outlines.data());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, outlines_.name());
  draw_with(segments_, static_cast<GLsizei>(6 * outlines.size()));
  glDepthMask(GL_TRUE);
}

const Target& SceneRenderer::draw_heat_map(const SharedBuffers& buffers, const Appearance& look,
                                           const RenderOptions& options) {
  heat_map_.resize(options.size);
  begin(uniforms_for(look, options));
  buffers.bind();
  heat_map_.bind();
  draw_with(heat_, 3);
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
  glGetTextureSubImage(spheres_.indices().name(), 0, low.x, low.y, 0, extent.x, extent.y, 1, GL_RED_INTEGER,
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
