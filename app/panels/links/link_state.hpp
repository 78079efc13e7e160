// What is under the mouse, which every view lights up.
#pragma once

#include "app/viewer/commands.hpp"

namespace cellglass {

/// The particle and the cell under the mouse.
struct Hover {
  std::optional<ParticleId> particle;
  std::optional<Index> cell;
};

struct LinkState {
  Hover hover, next_hover;
  // In the frame that is being drawn.
  Pointer under_mouse;
  bool mouse_is_in_strip = false;

  /// What the mouse last found in the picture. To look waits for OpenGL, so it looks again only when it has moved.
  struct Found {
    glm::vec2 point;
    bool prefers_cell;
    Pointer thing;
  };
  std::optional<Found> found_in_picture;
};

}  // namespace cellglass
