// The kernels of a step as a row that can be clicked, with the buttons that run and replay them.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

/// In the room at the cursor, over as many lines as it needs.
float pipeline_height(const SessionSnapshot& session);
void draw_pipeline(Context& context);

}  // namespace cellglass
