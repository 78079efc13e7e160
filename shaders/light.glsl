// One sun with soft shadows, and a sky that is hidden by whatever stands near.
layout(binding = 0) uniform usampler2D indices;
layout(binding = 1) uniform sampler2D depths;
layout(binding = 2) uniform sampler2D shadow_map;  // the share that is covered, and that times the mean depth
layout(binding = 3) uniform sampler2D source;  // what the pass before wrote

float depth_at(vec2 pixel) { return texelFetch(depths, ivec2(clamp(pixel, vec2(0), viewport - 1)), 0).r; }

float sunlight(vec3 point, vec3 normal) {
#if SHADOWS
  vec3 place = (to_light * vec4(point, 1)).xyz + mat3(to_light) * normal * (shadow_blur / length(to_light[0].xyz));
  vec2 cover = textureLod(shadow_map, place.xy, 0).rg;
  return 1 - cover.r * smoothstep(0.6 * shadow_blur, 3 * shadow_blur, place.z - cover.g / max(cover.r, 1e-3));
#else
  return 1.0;
#endif
}

// Ambient occlusion, from a spiral of depths that runs from the crevices beside a particle out to whole heaps.
float openness(vec2 pixel, vec3 point, vec3 normal) {
#if OCCLUSION_TAPS
  float size = pixel_size(-point.z);
  float first = clamp(0.6 * typical_radius / size, 1.5 * pixel_scale, 16 * pixel_scale);
  float growth = pow(max(5.0, 0.04 * viewport.y / first), 1.0 / (OCCLUSION_TAPS - 1));
  float blocked = 0, reach = first;
  for (int k = 0; k < OCCLUSION_TAPS; ++k) {
    vec2 other = pixel + vec2(cos(2.39996 * k + 1), sin(2.39996 * k + 1)) * reach;
    vec3 to = (point_under(other, distance_of(depth_at(other))) - point) / (reach * size);
    float far = dot(to, to);
    blocked += max(dot(to, normal) * inversesqrt(far + 1e-6) - 0.15, 0.0) / (1 + far / 60);
    reach *= growth;
  }
  return max(1 - 1.9 * blocked / OCCLUSION_TAPS, 0.15);
#else
  return 0.8;
#endif
}

vec3 lit_colour(vec3 base, vec3 normal, vec3 sight, float sunny, float open, float gloss) {
  float ambient = (0.3 + 0.14 * dot(normal, sky.xyz) + 0.26 * max(-dot(normal, sight), 0.0)) * open;
  float direct = max(dot(normal, sun.xyz), 0.0) * sunny * (0.35 + 0.3 * open);
  float glint = pow(max(dot(normal, normalize(sun.xyz - sight)), 0.0), 48.0);
  return base * pow(ambient + direct, 0.7) + gloss * glint * sunny * open;
}

// What is not part of a selection fades towards the backdrop.
vec3 faded(vec3 colour, float share) { return mix(mix(colour, vec3(dot(colour, vec3(0.3, 0.5, 0.2))), share), backdrop_top.rgb, 0.8 * share); }
