// Each segment as a band of even width on the screen. A second pass shows trails and arrows faintly where they are hidden.
flat out vec4 tint;
flat out vec2 shape;  // its length in lines' widths if it is an arrow, and half its width
noperspective out vec2 place;  // back from its end, and across

void main() {
  Segment segment = segments[gl_VertexID / 6];
  uint stroke = segment.stroke;
  if (stroke == on_slice) segment.from[slice_axis] = segment.to[slice_axis] = slice_corner[slice_axis];
  vec3 ends[2] = vec3[](shares_to_eye(segment.from), shares_to_eye(segment.to));
  bool is_streak = stroke == trail || stroke == arrow;
  bool is_gone = is_streak ? is_clipped(from_eye(ends[0])) || is_isolated() : PASS == 1 || stroke == no_stroke;
  for (int k = 0; k < 2; ++k) {
    float behind = ends[k].z + 1.0001 * near_plane;
    if (behind > 0) ends[k] = mix(ends[k], ends[1 - k], min(behind / max(ends[k].z - ends[1 - k].z, 1e-20), 1.0));
  }
  // The more lines there are, the fainter each must be for the particles to show through.
  float faintness = 0.3 * clamp(sqrt(400.0 / max(offered - reserved, 1u)), 0.1, 1.0);
  vec4 tints[7] = vec4[](ink * faintness, accent, vec4(particle_colour(segment.value), 1), reject,
                         mix(accent, ink, segment.value * 0.7) * 0.9 * segment.value, ink, ink);
  float widths[7] = float[](1.3, 2.4, 3.4, 2.6, 2.0, 1.7, 0);
  tint = tints[stroke] * (PASS == 1 ? 0.3 : 1);

  vec2 corner = square_corner(gl_VertexID % 6);
  vec4 from = project(ends[0]), to = project(ends[1]);
  vec2 run = (to.xy / to.w - from.xy / from.w) * viewport / (2 * pixel_scale);
  vec2 along = normalize(run + 1e-9);
  shape = vec2(stroke == arrow ? length(run) : 0, widths[stroke] / 2);
  place = vec2(corner.x < 0 ? length(run) : 0, corner.y * (stroke == arrow ? 4 : shape.y + 0.5));
  gl_Position = corner.x < 0 ? from : to;
  gl_Position.xy += vec2(-along.y, along.x) * place.y * 2 * pixel_scale / viewport * gl_Position.w;
  if (is_gone) gl_Position = vec4(2, 2, 2, 1);
}
