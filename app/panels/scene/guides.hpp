// The axes and the scale bar, at the bottom left of the picture.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

struct ScaleBar {
  double length;  ///< in the scene's unit
  float width;    ///< on the screen
};

/// The longest round length that takes no more than `widest`, at the depth that the camera looks at.
ScaleBar scale_bar_for(const Camera& camera, float picture_height, float widest);

void draw_guides(Context& context, const Camera& camera, ImVec2 corner, ImVec2 size);

}  // namespace cellglass
