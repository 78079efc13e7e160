// The form that chooses how a particle file is read, with a preview of the result.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

void draw_open_as(Context& context, const FileQuestion& question);

}  // namespace cellglass
