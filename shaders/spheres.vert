// A square for each sphere, facing the camera and just large enough to hold it. engine/raster/splat.cu must agree.
flat out vec4 ball;
flat out uint index;

bool is_hidden(Sphere sphere) {
  if (selected_centre.w == 0) return dot(cut, vec4(sphere.x, sphere.y, sphere.z, 1)) + ball.w > 0;
  // Only a thin sheet of bystanders stays, through the selection and across the line of sight.
  float behind = to_eye(selected_centre.xyz).z - ball.z;
  return (sphere.tag & 3u) == bystander && (behind < -0.5 * cutoff || behind > 2.5 * cutoff);
}

void main() {
  index = uint(gl_VertexID) / 6u;
  Sphere sphere = sphere_at(index);
  ball = drawn_sphere(sphere);
  float distance = length(ball.xyz);
  if (is_hidden(sphere) || -ball.z - ball.w < near_plane) {
    gl_Position = vec4(2, 2, 2, 1);
    return;
  }
  vec3 forward = ball.xyz / distance;
  vec3 right = normalize(cross(forward, vec3(0, 1, 0)));
  vec2 corner = square_corner(gl_VertexID % 6) * ball.w;
  gl_Position = project(ball.xyz - forward * ball.w + right * corner.x + cross(right, forward) * corner.y);
}
