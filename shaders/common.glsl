// Put in front of every shader. The layouts match engine/raster/drawing.hpp and app/render/scene_uniforms.hpp.

struct Sphere {
  float x, y, z, radius, value;
  uint tag;
};
const uint bystander = 0u, rejected = 1u, neighbour = 2u, selected = 3u;

struct Solid {
  vec3 low;
  float opacity;
  vec3 high;
  uint is_lit;
};

struct Segment {
  vec3 from;
  float value;
  vec3 to;
  uint stroke;
};
const uint faint = 0u, bold = 1u, graded = 2u, on_slice = 3u;

layout(std430, binding = 0) readonly buffer Spheres { Sphere spheres[]; };
layout(std430, binding = 3) readonly buffer MoreSpheres { Sphere more_spheres[]; };
layout(std430, binding = 1) readonly buffer Texels { float texels[]; };
layout(std430, binding = 2) readonly buffer Marks {
  uvec4 draw_command;
  vec4 selected_centre;  // w is 1 if there is a selection
  vec4 anchor_centre;
  uint offered, reserved, unused[2];
  uvec4 solids_command, images_command;
  Solid solids[1024];
  Sphere images[1024];
  Segment segments[];
};

layout(std140, binding = 0) uniform Scene {
  mat4 view;  // from offsets within the box
  mat4 edges;  // from shares of the box to offsets
  vec4 cut;  // particles on the positive side of this plane are hidden
  vec4 slice_corner, slice_u, slice_v;  // in shares
  vec4 backdrop_top, backdrop_bottom, ink, accent, reject;
  vec4 particle_map[10], cell_map[10];
  vec2 viewport, focal;
  float near_plane, far_plane, radius_scale, pixel_scale;
  vec2 particle_range, cell_range;
  ivec2 slice_texels;
  int categorical, slice_axis;
  float slice_opacity, cutoff, skin;
  uint spheres_in_first;
};

Sphere sphere_at(uint index) {
  if (index < spheres_in_first) return spheres[index];
  return more_spheres[index - spheres_in_first];
}

vec4 project(vec3 eye) {
  return vec4(eye.xy * focal, (-eye.z * (far_plane + near_plane) - 2 * far_plane * near_plane) / (far_plane - near_plane), -eye.z);
}

vec3 to_eye(vec3 offset) { return (view * vec4(offset, 1)).xyz; }
vec3 shares_to_eye(vec3 shares) { return (view * edges * vec4(shares, 1)).xyz; }
float depth_of(float distance) { return far_plane / (far_plane - near_plane) * (1 - near_plane / distance); }
float distance_of(float depth) { return near_plane / (1 - depth * (far_plane - near_plane) / far_plane); }
vec3 ray_through(vec2 pixel) { return normalize(vec3((2 * pixel / viewport - 1) / focal, -1)); }

// The corners of two triangles that make the square from -1 to 1.
vec2 square_corner(int vertex) {
  int corner = vertex < 3 ? vertex : vertex - 2;
  return vec2(corner & 1, corner >> 1) * 2 - 1;
}

// The sphere in eye space as it is drawn. Around a selection, the others shrink so that its neighbours can be seen.
vec4 drawn_sphere(Sphere sphere) {
  float shrink[4] = float[](0.2, 0.3, 0.62, 0.9);
  float radius = sphere.radius * radius_scale * (selected_centre.w > 0 ? shrink[sphere.tag & 3u] : 1);
  vec3 centre = to_eye(vec3(sphere.x, sphere.y, sphere.z));
  return vec4(centre, max(radius, 0.75 * -centre.z * 2 / (focal.y * viewport.y)));  // never too small to hit a pixel
}

float share_of(float value, vec2 range) { return (value - range.x) / (range.y - range.x); }

vec3 cell_colour(float share) {
  float place = clamp(share, 0.0, 1.0) * 8.999;
  return mix(cell_map[int(place)].rgb, cell_map[int(place) + 1].rgb, fract(place));
}

vec3 particle_colour(float share) {
  float place = clamp(share, 0.0, 1.0) * 8.999;
  return mix(particle_map[int(place)].rgb, particle_map[int(place) + 1].rgb, fract(place));
}
