// The triangles of app/render/obstacle_mesh.cpp.
struct Vertex {
  vec4 offset, normal;
};
layout(std430, binding = 6) readonly buffer Mesh { Vertex mesh[]; };
out vec3 offset, normal;
invariant gl_Position;

void main() {
  offset = mesh[gl_VertexID].offset.xyz;
  normal = mat3(view) * mesh[gl_VertexID].normal.xyz;
  gl_Position = project(to_eye(offset));
}
