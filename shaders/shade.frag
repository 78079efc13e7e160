// Lights the sphere that each pixel shows, and darkens it where nearer ones crowd round.
layout(binding = 0) uniform usampler2D indices;
layout(binding = 1) uniform sampler2D depths;
layout(early_fragment_tests) in;
out vec4 colour;

vec3 base_colour(Sphere sphere) {
  if (selected_centre.w > 0) {
    vec3 by_role[4] = vec3[](vec3(0.42, 0.45, 0.5), reject.rgb, accent.rgb, vec3(1, 0.92, 0.45));
    return by_role[sphere.tag & 3u];
  }
  if (categorical == 0) return particle_colour(share_of(sphere.value, particle_range));
  return 0.62 + 0.33 * cos(6.28318 * (fract(sphere.value * 0.618034) + vec3(0, 0.33, 0.67)));
}

float openness(float distance, float radius) {
  float pixels = clamp(radius * focal.y * viewport.y / (2 * distance), 1.5 * pixel_scale, 24 * pixel_scale);
  float blocked = 0;
  for (int k = 0; k < 8; ++k) {
    vec2 offset = vec2(cos(2.39996 * k), sin(2.39996 * k)) * pixels * (0.35 + 0.22 * k);
    float other = distance_of(texelFetch(depths, ivec2(clamp(gl_FragCoord.xy + offset, vec2(0), viewport - 1)), 0).r);
    blocked += clamp((distance - other) / (4 * radius) - 0.1, 0.0, 1.0);
  }
  return 1 - 0.085 * blocked;
}

void main() {
  uint index_plus_one = texelFetch(indices, ivec2(gl_FragCoord.xy), 0).r;
  Sphere sphere = sphere_at(max(index_plus_one, 1u) - 1u);
  vec4 ball = drawn_sphere(sphere);
  vec3 ray = ray_through(gl_FragCoord.xy);
  vec3 across = (dot(ray, ball.xyz) * ray - ball.xyz) / ball.w;
  float facing = sqrt(max(1 - dot(across, across), 0.0));
  vec3 normal = across - ray * facing;

  const vec3 light = normalize(vec3(-0.45, 0.65, 0.62));
  float diffuse = 0.42 + 0.12 * normal.y + 0.62 * max(dot(normal, light), 0.0);
  float glint = 0.3 * pow(max(dot(normal, normalize(light - ray)), 0.0), 40.0);
  float open = selected_centre.w > 0 ? 1 : openness(-ball.z - facing * ball.w, ball.w);
  colour = vec4((base_colour(sphere) * diffuse * (0.72 + 0.28 * facing) + glint) * open, 1);
}
