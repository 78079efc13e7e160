// The selection's cutoff sphere as a bubble, and for a Verlet list its skin and the half skin that it may stray.
out vec4 colour;

float radii_from(vec3 offset, float radius) {
  vec3 centre = to_eye(offset);
  vec3 ray = ray_through(gl_FragCoord.xy);
  return length(centre - dot(ray, centre) * ray) / radius;
}

float ring(float radii) { return 1 - smoothstep(0.5, 1.6, abs(radii - 1) / (fwidth(radii) * pixel_scale)); }

void main() {
  float radii = radii_from(selected_centre.xyz, cutoff);
  colour = accent * max(ring(radii), radii < 1 ? 0.03 + 0.2 * pow(radii, 8) : 0);
  if (anchor_centre.w > 0 && skin > 0) {
    float outer = radii_from(anchor_centre.xyz, cutoff + skin);
    float lines = max(ring(outer), ring(radii_from(anchor_centre.xyz, skin / 2)));
    colour = mix(colour, reject, max(lines, outer < 1 && radii > 1 ? 0.14 : 0));
  }
  colour *= selected_centre.w;
}
