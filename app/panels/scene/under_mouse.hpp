// What lies under a point of the picture.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

/// A particle or a cell of the slice, whichever is seen there; with `prefers_cell`, any cell. It waits for OpenGL.
/// `point` is from the top left of the picture, which is shown at `size`.
Pointer thing_under(const Context& context, const Camera& camera, glm::vec2 point, glm::vec2 size, bool prefers_cell);

}  // namespace cellglass
