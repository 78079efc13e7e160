// Leaves only the nearest sphere's index and true depth in each pixel. shade.frag lights it once.
flat in vec4 ball;
flat in uint index;
layout(location = 0) out uint index_plus_one;
layout(depth_greater) out float gl_FragDepth;

void main() {
  vec3 ray = ray_through(gl_FragCoord.xy);
  float along = dot(ray, ball.xyz);
  vec3 miss = ball.xyz - along * ray;
  float inside = ball.w * ball.w - dot(miss, miss);
  if (inside < 0) discard;
  gl_FragDepth = depth_of(-ray.z * (along - sqrt(inside)));
  index_plus_one = index + 1u;
}
