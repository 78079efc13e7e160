#include "app/render/obstacle_mesh.hpp"

#include <algorithm>
#include <numbers>

#include "app/viewer/camera.hpp"

namespace cellglass {
namespace {

struct MeshVertex {
  glm::vec4 offset, normal;
};
using Mesh = std::vector<MeshVertex>;

/// `vertex_at` takes the shares along and across the sheet.
template <class VertexAt>
void add_sheet(Mesh& mesh, int along, int across, const VertexAt& vertex_at) {
  for (int k = 0; k < along * across; ++k) {
    for (const int corner : {0, 1, 2, 1, 2, 3}) {
      const glm::ivec2 knot(k % along + corner % 2, k / along + corner / 2);
      const auto [offset, normal] = vertex_at(glm::vec2(knot) / glm::vec2(along, across));
      mesh.push_back({{offset, 1}, {normal, 0}});
    }
  }
}

void add_block(Mesh& mesh, glm::vec3 centre, glm::vec3 half_size, const Box& box) {
  // One that passes through a wall ends at it, with a face there.
  const glm::vec3 walls = box.xy == 0 && box.xz == 0 && box.yz == 0 ? glm::vec3(0) : glm::vec3(INFINITY);
  const glm::vec3 low = glm::max(centre - half_size, -walls);
  const glm::vec3 high = glm::min(centre + half_size, to_glm(box.lengths) + walls);
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    if (box.dimensions == 2 && face != 4) continue;
    add_sheet(mesh, 1, 1, [&](glm::vec2 shares) {
      glm::vec3 corner(face % 2);
      glm::vec3 normal(0);
      corner[(axis + 1) % 3] = shares.x;
      corner[(axis + 2) % 3] = shares.y;
      normal[axis] = 1;
      return std::pair(glm::mix(low, high, corner), normal);
    });
  }
}

constexpr float full_turn = 2 * std::numbers::pi_v<float>;

void add_ball(Mesh& mesh, glm::vec3 centre, float radius, int dimensions) {
  add_sheet(mesh, 48, dimensions == 3 ? 24 : 1, [&](glm::vec2 shares) {
    const glm::vec2 ring(std::cos(shares.x * full_turn), std::sin(shares.x * full_turn));
    if (dimensions == 2) return std::pair(centre + glm::vec3(ring * radius * shares.y, 0), glm::vec3(0, 0, 1));
    const glm::vec3 normal(ring * std::sin(shares.y * full_turn / 2), std::cos(shares.y * full_turn / 2));
    return std::pair(centre + normal * radius, normal);
  });
}

/// In 3D it is two cones, and in 2D a wedge on each side of the neck.
void add_funnel(Mesh& mesh, glm::vec3 centre, const Shape& funnel, const Box& box) {
  const auto run = static_cast<float>(length(box.lengths));
  for (const float side : {-1.0F, 1.0F}) {
    add_sheet(mesh, box.dimensions == 3 ? 96 : 1, 1, [&](glm::vec2 shares) {
      const glm::vec2 profile(funnel.radius + shares.y * run, shares.y * run * funnel.slope);
      if (box.dimensions == 2)
        return std::pair(centre + glm::vec3(side * profile.x, (2 * shares.x - 1) * profile.y, 0), glm::vec3(0, 0, 1));
      const glm::vec3 outwards(std::cos(shares.x * full_turn), 0, std::sin(shares.x * full_turn));
      const glm::vec3 upwards(0, side, 0);
      return std::pair(centre + outwards * profile.x + upwards * profile.y, upwards - outwards * funnel.slope);
    });
  }
}

}  // namespace

void ObstacleMesh::update(const Box& box, const Obstacles& obstacles) {
  const std::span shapes(obstacles.shapes, obstacles.count);
  if (std::ranges::equal(shapes, shapes_) && (box == box_ || shapes.empty())) return;
  box_ = box;
  shapes_.assign(shapes.begin(), shapes.end());
  Mesh stone;
  Mesh glass;
  for (const Shape& shape : shapes) {
    glm::vec3 centre = to_glm(shape.centre.as<double>() - box.origin);
    if (box.dimensions == 2) centre.z = 0;
    if (shape.kind == Shape::Kind::box) add_block(stone, centre, to_glm(shape.half_size.as<double>()), box);
    if (shape.kind == Shape::Kind::sphere) add_ball(stone, centre, shape.radius, box.dimensions);
    if (shape.kind == Shape::Kind::funnel) add_funnel(box.dimensions == 3 ? glass : stone, centre, shape, box);
  }
  stone_ = static_cast<GLsizei>(stone.size());
  glass_ = static_cast<GLsizei>(glass.size());
  stone.insert(stone.end(), glass.begin(), glass.end());
  vertices_ = make_buffer(std::span(stone).size_bytes());
  glNamedBufferSubData(vertices_.name(), 0, static_cast<GLsizeiptr>(std::span(stone).size_bytes()), stone.data());
}

void ObstacleMesh::draw(Shaders& shaders, Pass pass, Variant variant) const {
  const GLsizei count = pass == Pass::glass ? glass_ : stone_;
  if (count == 0) return;
  variant.pass = static_cast<int>(pass);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 6, vertices_.name());
  shaders.use("obstacles", variant);
  glDrawArrays(GL_TRIANGLES, pass == Pass::glass ? stone_ : 0, count);
}

}  // namespace cellglass
