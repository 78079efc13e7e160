// A tile for each cell of the slice, in the scene or as the heat map. Empty cells are left clear, and a negative one is lit.
in vec2 place;
out vec4 colour;

void main() {
  vec2 cell = place * slice_texels;
  ivec2 texel = min(ivec2(cell), slice_texels - 1);
  float value = texels[texel.y * slice_texels.x + texel.x];
  bool is_lit = value < 0;
  value = abs(value);

  vec2 pixel = fwidth(cell) * pixel_scale;
  vec2 from_border = (0.5 - abs(fract(cell) - 0.5)) / pixel;
  float legible = 1 - smoothstep(0.12, 0.35, max(pixel.x, pixel.y));
  float border = legible * (1 - smoothstep(0.3, 1.1, min(from_border.x, from_border.y)));
  vec4 tile = value > 0 ? vec4(cell_colour(share_of(value, cell_range)), 1) * slice_opacity : vec4(0);
  if (is_clipped((edges * vec4(slice_corner.xyz + place.x * slice_u.xyz + place.y * slice_v.xyz, 1)).xyz)) discard;
  colour = (isolates_lit != 0 && !is_lit ? 0.3 : 1) * mix(tile, value > 0 ? vec4(0.04, 0.05, 0.07, 1) : ink, border * (value > 0 ? 0.6 : 0.16));
  if (is_lit) colour = vec4(mix(accent.rgb, vec3(1), 0.1 + 0.8 * border), 1) * max(slice_opacity, 0.7);
}
