in vec2 on_face;
flat in vec4 tint;
out vec4 colour;

void main() {
  vec2 from_edge = (1 - abs(on_face)) / (fwidth(on_face) * pixel_scale);
  float edge = 1 - smoothstep(0.4, 1.4, min(from_edge.x, from_edge.y));
  colour = vec4(tint.rgb, 1) * min(tint.a * (0.5 + 3 * edge), 1.0);
}
