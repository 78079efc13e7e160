// Each segment as a band of even width on the screen.
out vec4 tint;
out float across;

void main() {
  Segment segment = segments[gl_VertexID / 6];
  if (segment.stroke == on_slice) segment.from[slice_axis] = segment.to[slice_axis] = slice_corner[slice_axis];
  vec3 ends[2] = vec3[](shares_to_eye(segment.from), shares_to_eye(segment.to));
  for (int k = 0; k < 2; ++k) {
    float behind = ends[k].z + near_plane + 1e-4 * min(near_plane, far_plane - near_plane);
    if (behind > 0) ends[k] = mix(ends[k], ends[1 - k], min(behind / max(ends[k].z - ends[1 - k].z, 1e-20), 1.0));
  }

  // The more lines there are, the fainter each must be for the particles to show through.
  float faintness = 0.34 * clamp(sqrt(400.0 / max(offered, 1u)), 0.1, 1.0);
  vec4 tints[4] = vec4[](ink * faintness, accent, vec4(particle_colour(segment.value), 1), reject);
  float widths[4] = float[](1.3, 2.4, 3.4, 2.6);
  vec2 corner = square_corner(gl_VertexID % 6);
  vec4 from = project(ends[0]), to = project(ends[1]);
  vec2 along = normalize((to.xy / to.w - from.xy / from.w) * viewport + 1e-9);
  gl_Position = corner.x < 0 ? from : to;
  gl_Position.xy += vec2(-along.y, along.x) * corner.y * (widths[segment.stroke] + 1) * pixel_scale / viewport * gl_Position.w;
  tint = tints[segment.stroke];
  across = corner.y;
}
