// The selection's cutoff sphere as a bubble, and for a Verlet list its skin and the half skin that it may stray.
out vec4 colour;

// How far this pixel's ray passes from a point.
float miss(vec3 offset) { return length(miss_of(ray_through(gl_FragCoord.xy), to_eye(offset))); }

float ring(float distance, float radius) {
  float pixel = pixel_size(-to_eye(selected_centre.xyz).z) * pixel_scale;
  return 1 - smoothstep(0.5, 1.6, abs(distance - radius) / pixel);
}

void main() {
  float inner = miss(selected_centre.xyz);
  colour = accent * max(ring(inner, cutoff), inner < cutoff ? 0.03 + 0.2 * pow(inner / cutoff, 8.0) : 0.0);
  if (anchor_centre.w > 0 && skin > 0) {
    float outer = miss(anchor_centre.xyz);
    float lines = max(ring(outer, cutoff + skin), ring(outer, skin / 2));
    colour = mix(colour, reject, max(lines, outer < cutoff + skin && inner > cutoff ? 0.14 : 0.0));
  }
  // In 3D its neighbours can hide the selection itself.
  colour = mix(colour, vec4(1.0, 0.85, 0.3, 1.0), ring(inner, 0.04 * cutoff));
  colour *= selected_centre.w;
}
