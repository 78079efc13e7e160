in vec4 tint;
in float across;
out vec4 colour;

void main() { colour = tint * (1 - smoothstep(0.35, 1.0, abs(across))); }
