// The camera, worked out afresh each frame from the display's parameters.
#pragma once

#include <glm/glm.hpp>

#include "engine/core/parameters.hpp"
#include "engine/space/box.hpp"

namespace cellglass {

inline glm::vec3 to_glm(Vec3d v) { return {v.x, v.y, v.z}; }

/// Something to fly towards, such as the selection.
struct Focus {
  Vec3d point;
  double radius = 1;
  double blend = 0;  ///< from 0, not at all, to 1, there
};

struct Camera {
  Vec3d target;
  Vec3d right, up, back;
  double distance = 1;
  glm::vec2 focal{1};  ///< 1 / tan(half the field of view), across and up
  double near_plane = 0.1, far_plane = 10;
  bool orthographic = false;  ///< then everything has the size that it would have at `distance`
  Vec3d sky{0, 1, 0};         ///< the axis that points up

  Camera() = default;
  /// At a zoom of 1 it frames `home`. A 2D scene is seen head on, with no perspective.
  Camera(const Settings& display, const Box& home, const Focus& focus, double aspect);

  Vec3d eye() const { return target + back * distance; }
  /// The unit vector along which a point is seen.
  Vec3d sight_to(Vec3d point) const { return orthographic ? -back : (point - eye()) / length(point - eye()); }
  /// From coordinates that are measured from `origin`.
  glm::mat4 view_from(Vec3d origin) const;

  /// Places on the picture run from (0, 0) at the top left to (1, 1).
  glm::vec2 place_of(Vec3d point) const;
  /// The point under a place, at the depth of the target.
  Vec3d point_at(glm::vec2 place) const;
};

/// These change the display's parameters. Drags are in shares of the picture.
void orbit(Settings& display, glm::vec2 drag);
void pan(Settings& display, const Camera& camera, const Box& home, glm::vec2 drag);
void zoom(Settings& display, double factor);

}  // namespace cellglass
