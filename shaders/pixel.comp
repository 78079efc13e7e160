// Runs a .pixel file as a compute shader. A negative alpha leaves the pixel as it is.
layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) writeonly uniform image2D written;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(written)))) return;
  vec4 value = pixel_at(pixel + 0.5);
  if (value.a >= 0) imageStore(written, pixel, value);
}
