// A block for each of the marks' solids. One that is lit comes in front of all but the lit particles.
out vec2 on_face;
flat out vec4 tint;

void main() {
  Solid solid = solids[gl_InstanceID];
  int face = gl_VertexID / 6, axis = face % 3;
  on_face = square_corner(gl_VertexID % 6);
  vec3 corner = vec3(on_face / 2 + 0.5, face / 3);
  corner = axis == 0 ? corner : axis == 1 ? corner.zxy : corner.yzx;
  vec3 shares = mix(solid.low, solid.high, corner);
  vec3 eye = shares_to_eye(is_2d != 0 ? vec3(shares.xy, 0) : shares);
  gl_Position = project(eye);
  if (solid.is_lit != 0u && -eye.z > near_plane) gl_Position.z = -0.98 * gl_Position.w;
  if (is_2d != 0 && axis != 0) gl_Position = vec4(2, 2, 2, 1);
  tint = vec4(solid.is_lit != 0u ? accent.rgb : mix(accent.rgb, ink.rgb, 0.4), solid.opacity * (1.2 - 0.3 * axis));
}
