// Runs a .pixel file as a fragment shader. A negative alpha leaves the pixel as it is.
layout(early_fragment_tests) in;
out vec4 written;

void main() {
  written = pixel_at(gl_FragCoord.xy);
  if (written.a < 0) discard;
}
