// Obstacles, cut off at the walls of the box: their depths alone, or as stone, or as glass.
in vec3 offset, normal;
#if PASS == 0
layout(location = 0) out uint no_particle;
#else
out vec4 colour;
#endif

void main() {
  vec3 shares = inverse(mat3(edges)) * offset;
  if (is_2d != 0) shares.z = 0.5;
  if (any(greaterThan(abs(shares - 0.5), vec3(0.5001))) || is_clipped(offset)) discard;
#if PASS == 0
  no_particle = 0u;
#else
  vec3 point = to_eye(offset), sight = sight_to(point);
  vec3 facing = normalize(faceforward(normal, sight, normal));
#if PASS == 1
  vec3 stone = lit_colour(vec3(0.62, 0.61, 0.6), facing, sight, sunlight(point, facing), openness(gl_FragCoord.xy, point, facing), 0.12);
  colour = vec4(faded(stone, isolates_lit != 0 || is_isolated() ? 0.7 : 0), 1);
#else
  float rim = 0.07 + 0.5 * pow(1 + dot(facing, sight), 3.0);
  float streak = pow(max(dot(reflect(sight, facing), normalize(sun.xyz - 1.2 * sky.xyz * step(dot(facing, sky.xyz), 0.0))), 0.0), 24.0);
  colour = vec4(mix(ink.rgb, accent.rgb, 0.3), 1) * rim + vec4(0.25 * streak);
#endif
#endif
}
