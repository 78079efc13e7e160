// A square for each periodic image that the selection reaches.
flat out vec4 ball;
flat out vec3 tint;

void main() {
  Sphere image = images[gl_InstanceID];
  ball = drawn_sphere(image);
  tint = (image.tag & 3u) == rejected ? reject.rgb : accent.rgb;
  gl_Position = corner_before(ball, square_corner(gl_VertexID));
}
