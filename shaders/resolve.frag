// Turns what engine/raster/splat.cu rasterised into the index and depth that spheres.frag would have left.
layout(std430, binding = 4) readonly buffer Pixels { uvec2 pixels[]; };
layout(location = 0) out uint index_plus_one;

void main() {
  uvec2 pixel = pixels[first_pixel + uint(gl_FragCoord.y) * uint(viewport.x) + uint(gl_FragCoord.x)];
  index_plus_one = pixel.x;
  gl_FragDepth = 1.0;
  if (pixel.x != 0u) gl_FragDepth = depth_of(uintBitsToFloat(pixel.y));
}
