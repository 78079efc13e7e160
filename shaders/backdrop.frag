in vec2 place;
out vec4 colour;

void main() { colour = mix(backdrop_bottom, backdrop_top, place.y); }
