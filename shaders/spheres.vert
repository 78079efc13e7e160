// A square for each particle. engine/raster/splat.cu must agree.
flat out vec4 ball;
flat out uint index;
flat out float nearness;

bool is_hidden(Sphere sphere) {
  vec3 centre = vec3(sphere.x, sphere.y, sphere.z);
  if (sphere.radius == 0) return true;  // filtered out
  if (!is_isolated()) return dot(cut, vec4(centre, 1)) + ball.w > 0 || is_clipped(centre);
  // Only a thin sheet of bystanders stays, through the selection and across the line of sight.
  float behind = to_eye(selected_centre.xyz).z - ball.z;
  return (sphere.tag & 3u) == bystander && (behind < -0.5 * cutoff || behind > 2.5 * cutoff);
}

void main() {
  index = uint(gl_VertexID) / 6u;
  Sphere sphere = sphere_at(index);
  ball = drawn_sphere(sphere);
  nearness = is_lit(sphere) ? 1.0 / 4096 : 1;
  gl_Position = corner_before(ball, square_corner(gl_VertexID % 6));
  if (is_lit(sphere)) gl_Position.z = -gl_Position.w;
  if ((is_hidden(sphere) && !is_lit(sphere)) || -ball.z - ball.w < near_plane) gl_Position = vec4(2, 2, 2, 1);
}
