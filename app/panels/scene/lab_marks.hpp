// What the Lab and the pictures of warps draw over the scene.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

/// What a swapped-in kernel got wrong in the step on show, if that has been asked for. Otherwise null.
const Damage* damage_on_show(const Context& context);

/// That damage, and the particles of the warp that is being traced.
void draw_lab_marks(Context& context, const Camera& camera, ImVec2 corner, ImVec2 size);

}  // namespace cellglass
