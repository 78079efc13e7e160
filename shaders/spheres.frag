// Leaves only the nearest particle's index and depth in each pixel. particles.pixel lights it once.
flat in vec4 ball;
flat in uint index;
flat in float nearness;
layout(location = 0) out uint index_plus_one;
layout(depth_greater) out float gl_FragDepth;

void main() {
  Hit hit = meet_body(ray_through(gl_FragCoord.xy), ball, index);
  if (!hit.found) discard;
  gl_FragDepth = depth_of(mix(near_plane, -hit.point.z, nearness));
  index_plus_one = index + 1u;
}
