// An image is a ghost: clear in the middle, and dense at the rim.
flat in vec4 ball;
flat in vec3 tint;
out vec4 colour;

void main() {
  float out_by = length(miss_of(ray_through(gl_FragCoord.xy), ball.xyz)) / ball.w;
  colour = vec4(tint, 1) * (0.2 + 0.7 * smoothstep(0.55, 0.9, out_by)) * clamp((1 - out_by) / fwidth(out_by), 0.0, 1.0);
}
