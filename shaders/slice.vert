// The slice as one quad in the scene.
out vec2 place;

void main() {
  place = square_corner(gl_VertexID) / 2 + 0.5;
  gl_Position = project(shares_to_eye(slice_corner.xyz + place.x * slice_u.xyz + place.y * slice_v.xyz));
}
