#include "app/render/scene_uniforms.hpp"

namespace cellglass {
namespace {

Vec3d far_eye(const Camera& camera) {
  return camera.target + camera.back * camera.distance * (camera.orthographic ? 1e3 : 1);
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
    const double side = look.box.fractions(far_eye(camera))[slice.axis] > level ? 1 : -1;
    level += side * share(slice.axis, 0.5);
    const glm::vec4 across = glm::transpose(glm::inverse(glm::dmat4(uniforms.edges)))[slice.axis];
    uniforms.cut =
        glm::vec4(glm::vec3(across), across.w - level) * static_cast<float>(side * look.box.widths()[slice.axis]);
    uniforms.slice_opacity = 0.9F;
  }
  uniforms.slice_corner[slice.axis] = static_cast<float>(level);
}

/// The plane lies across the home box, so the slider has the same reach however far the outliers are.
glm::vec4 clipping_plane(const Appearance& look, const Camera& camera) {
  if (look.clip == Clip::none || look.box.dimensions == 2) return {};
  Vec3d normal = camera.back;
  if (look.clip != Clip::view) {
    normal = {};
    normal[static_cast<int>(look.clip) - static_cast<int>(Clip::x)] = 1;
  }
  double span = 0;
  for (const Vec3d edge : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}})
    span += std::abs(dot(look.home.along_edges(edge), normal));
  const Vec3d point = look.home.point_at({0.5, 0.5, 0.5}) + normal * span * (look.clip_at - 0.5);
  if (dot(normal, camera.back) < 0) normal = -normal;
  return {to_glm(normal), -dot(normal, point - look.drawing_origin())};
}

double half_diagonal(const Box& box) { return length(box.along_edges({0.5, 0.5, box.dimensions == 3 ? 0.5 : 0})); }

}  // namespace

SceneUniforms uniforms_for(const Appearance& look, const RenderOptions& options) {
  const Palette& colours = palette(options.dark);
  const float backdrop = options.transparent ? 0 : 1;
  const auto edge = [&](Vec3d shares) { return glm::vec4(to_glm(look.box.along_edges(shares)), 0); };
  return {.edges = {edge({1, 0, 0}),
                    edge({0, 1, 0}),
                    edge({0, 0, 1}),
                    {to_glm(look.box.origin - look.drawing_origin()), 1}},
          .cut = {0, 0, 0, -1e30F},
          .backdrop_top = colours.backdrop_top * backdrop,
          .backdrop_bottom = colours.backdrop_bottom * backdrop,
          .ink = colours.ink,
          .accent = colours.accent,
          .reject = colours.reject,
          .particle_map = particle_map(look),
          .cell_map = cell_map(),
          .viewport = {options.size.width, options.size.height},
          .radius_scale = look.radius_scale,
          .pixel_scale = options.pixel_scale,
          .particle_range = {look.particle_range.low, look.particle_range.high},
          .cell_range = {look.occupancy_range.low, look.occupancy_range.high},
          .slice_texels = {look.slice.texels[look.slice.u], look.slice.texels[look.slice.v]},
          .paint = static_cast<int>(paint_of(look.colour_name)),
          .slice_axis = look.slice.axis,
          .slice_opacity = 1,
          .cutoff = look.cutoff,
          .skin = look.skin,
          .typical_radius = look.radius * look.radius_scale,
          .is_2d = look.box.dimensions == 2 ? 1 : 0};
}

SceneUniforms uniforms_for(const Appearance& look, const RenderOptions& options, const Camera& camera) {
  SceneUniforms uniforms = uniforms_for(look, options);
  const bool is_flat = look.box.dimensions == 2;
  uniforms.view = camera.view_from(look.drawing_origin());
  uniforms.focal = camera.focal;
  uniforms.near_plane = static_cast<float>(camera.near_plane);
  uniforms.far_plane = static_cast<float>(camera.far_plane);
  uniforms.flat_distance = camera.orthographic ? static_cast<float>(camera.distance) : 0;
  uniforms.clip = clipping_plane(look, camera);
  uniforms.isolates = look.isolate ? 1 : 0;
  uniforms.isolates_lit = look.isolates_lit ? 1 : 0;
  place_slice(uniforms, look, camera);

  // The sun stands high on the left, and goes round with the camera, so that no side of the scene is in the dark.
  const auto in_eye = [&](Vec3d direction) { return uniforms.view * glm::vec4(to_glm(direction), 0); };
  const double height = dot(camera.back, camera.sky) < -0.3 ? -0.5 : is_flat ? 0.6 : 1.15;
  uniforms.sky = in_eye(camera.sky);
  uniforms.sun =
      glm::normalize(in_eye(camera.sky * height - camera.right * 0.75 + cross(camera.right, camera.sky) * 0.55));
  uniforms.wings_across = glm::vec4(to_glm(is_flat ? camera.back : camera.sky), 0);
  const Vec3d foot = look.home.point_at(Vec3d{0.5, 0.5, 0.5} - camera.sky * 0.5) -
                     camera.sky * (look.box.is_periodic(1) ? look.radius : 0);
  uniforms.floor_centre = glm::vec4(glm::vec3(in_eye(foot - camera.eye())), 2.1 * half_diagonal(look.home));
  return uniforms;
}

SceneUniforms from_the_sun(SceneUniforms& seen, const Appearance& look, int side, int blur_taps) {
  const auto radius =
      static_cast<float>((look.box.is_open(0) ? 1.5 : 1.1) * half_diagonal(look.home) + seen.typical_radius);
  const glm::vec3 back = glm::vec3(seen.sun) * glm::mat3(seen.view);
  const glm::vec3 right = glm::normalize(glm::cross(glm::vec3(seen.sky) * glm::mat3(seen.view), back));
  const glm::vec3 eye = to_glm(look.home.point_at({0.5, 0.5, 0.5}) - look.drawing_origin()) + 2 * radius * back;
  const auto row = [&](glm::vec3 axis) { return glm::vec4(axis, -glm::dot(axis, eye)); };

  SceneUniforms sun = seen;
  sun.view = glm::transpose(glm::mat4(row(right), row(glm::cross(back, right)), row(back), glm::vec4(0, 0, 0, 1)));
  sun.viewport = glm::vec2(side);
  sun.focal = glm::vec2(1);
  sun.flat_distance = sun.near_plane = radius;
  sun.far_plane = 3 * radius;
  sun.first_pixel = static_cast<std::uint32_t>(seen.viewport.x) * static_cast<std::uint32_t>(seen.viewport.y);
  const float scale = 0.5F / radius;
  const glm::mat4 to_map({scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, -scale, 0}, {0.5, 0.5, -0.5, 1});
  seen.to_light = to_map * sun.view * glm::inverse(seen.view);
  seen.shadow_blur = static_cast<float>(blur_taps) / static_cast<float>(side);
  return sun;
}

}  // namespace cellglass
