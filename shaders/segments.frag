flat in vec4 tint;
flat in vec2 shape;
noperspective in vec2 place;
out vec4 colour;

void main() {
  float half_width = place.x < min(7.0, 0.6 * shape.x) ? 0.45 * place.x : shape.y;
  colour = tint * clamp(half_width + 0.35 - abs(place.y), 0.0, 1.0);
}
