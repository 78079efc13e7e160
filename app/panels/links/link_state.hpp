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
  Pointer under_mouse;  ///< in the frame that is being drawn
};

}  // namespace cellglass
