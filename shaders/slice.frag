// A tile for each cell of the slice, in the scene or as the heat map. Empty cells are left clear.
in vec2 place;
out vec4 colour;

void main() {
  vec2 cell = place * slice_texels;
  ivec2 texel = min(ivec2(cell), slice_texels - 1);
  float value = texels[texel.y * slice_texels.x + texel.x];

  vec2 pixel = fwidth(cell) * pixel_scale;
  vec2 from_border = (0.5 - abs(fract(cell) - 0.5)) / pixel;
  float legible = 1 - smoothstep(0.12, 0.35, max(pixel.x, pixel.y));
  float border = legible * (1 - smoothstep(0.3, 1.1, min(from_border.x, from_border.y)));
  vec4 tile = value > 0 ? vec4(cell_colour(share_of(value, cell_range)), 1) * slice_opacity : vec4(0);
  colour = mix(tile, value > 0 ? vec4(0.04, 0.05, 0.07, 1) : ink, border * (value > 0 ? 0.6 : 0.16));
}
