// The obstacles as triangles.
#pragma once

#include "app/render/shaders.hpp"
#include "engine/physics/obstacles.hpp"
#include "engine/space/box.hpp"

namespace cellglass {

class ObstacleMesh {
 public:
  /// In the order of the passes of shaders/obstacles.frag. A 3D funnel is glass, since it encloses the particles.
  enum class Pass : std::uint8_t { depths, stone, glass };

  /// Makes the triangles afresh if anything has changed.
  void update(const Box& box, const Obstacles& obstacles);
  void draw(Shaders& shaders, Pass pass, Variant variant = {}) const;

 private:
  Box box_;
  std::vector<Shape> shapes_;
  GlObject vertices_;
  GLsizei stone_ = 0, glass_ = 0;  ///< vertices, in that order
};

}  // namespace cellglass
