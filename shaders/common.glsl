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
const uint faint = 0u, bold = 1u, graded = 2u, on_slice = 3u, trail = 4u, arrow = 5u, no_stroke = 6u;

layout(std430, binding = 0) readonly buffer Spheres { Sphere spheres[]; };
layout(std430, binding = 3) readonly buffer MoreSpheres { Sphere more_spheres[]; };
layout(std430, binding = 5) readonly buffer Headings { uint headings[]; };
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
  mat4 view;  // from offsets, which are measured from the same point as the spheres' centres
  mat4 edges;  // from shares of the box to offsets
  mat4 to_light;  // from eye space to the shadow map, with depths from 0 to 1
  vec4 clip;  // the same as the next, for the clipping plane
  vec4 cut;  // particles on the positive side of this plane are hidden
  vec4 slice_corner, slice_u, slice_v;  // in shares
  vec4 sun, sky, wings_across;  // directions; the first two are in eye space
  vec4 floor_centre;  // in eye space; w is its radius
  vec4 backdrop_top, backdrop_bottom, ink, accent, reject;
  vec4 particle_map[10], cell_map[10];
  vec2 viewport, focal;
  float near_plane, far_plane, radius_scale, pixel_scale;
  vec2 particle_range, cell_range;
  ivec2 slice_texels;
  int paint, slice_axis;  // as Paint: a scale, a category, or 0xRRGGBB
  float slice_opacity, cutoff, skin;
  uint spheres_in_first;
  float flat_distance;  // if not 0 there is no perspective, and all has the size that it would have this far off
  float typical_radius, shadow_blur;  // the blur is in the shadow map's units
  uint first_pixel;
  int isolates, isolates_lit, is_2d, unused_too;
};

Sphere sphere_at(uint index) {
  if (index < spheres_in_first) return spheres[index];
  return more_spheres[index - spheres_in_first];
}

vec3 to_eye(vec3 offset) { return (view * vec4(offset, 1)).xyz; }
vec3 from_eye(vec3 eye) { return (eye - view[3].xyz) * mat3(view); }
vec3 shares_to_eye(vec3 shares) { return (view * edges * vec4(shares, 1)).xyz; }
bool is_clipped(vec3 offset) { return dot(clip, vec4(offset, 1)) > 0; }
bool is_isolated() { return isolates != 0 && selected_centre.w > 0; }

// Distances are along -z.
float depth_of(float distance) {
  return (distance - near_plane) / (far_plane - near_plane) * (flat_distance > 0 ? 1 : far_plane / distance);
}
float distance_of(float depth) {
  float range = far_plane - near_plane;
  return flat_distance > 0 ? near_plane + depth * range : near_plane / (1 - depth * range / far_plane);
}
float apparent(float distance) { return flat_distance > 0 ? flat_distance : distance; }
float pixel_size(float distance) { return 2 * apparent(distance) / (focal.y * viewport.y); }

vec4 project(vec3 eye) {
  float share = (-eye.z - near_plane) / (far_plane - near_plane);
  return vec4(eye.xy * focal, 2 * share * (flat_distance > 0 ? flat_distance : far_plane) - apparent(-eye.z), apparent(-eye.z));
}
vec3 point_under(vec2 pixel, float distance) { return vec3((2 * pixel / viewport - 1) / focal * apparent(distance), -distance); }
vec3 sight_to(vec3 eye) { return flat_distance > 0 ? vec3(0, 0, -1) : normalize(eye); }

struct Ray {
  vec3 origin, direction;
};
Ray ray_through(vec2 pixel) { return Ray(point_under(pixel, 0), sight_to(point_under(pixel, 1))); }

// From a point to where a ray passes closest.
vec3 miss_of(Ray ray, vec3 point) { return ray.origin - point + dot(ray.direction, point - ray.origin) * ray.direction; }

// The corners of two triangles that make the square from -1 to 1.
vec2 square_corner(int vertex) {
  int corner = vertex < 3 ? vertex : vertex - 2;
  return vec2(corner & 1, corner >> 1) * 2 - 1;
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
