// The keyboard.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

/// Sends the command of each key pressed in the present ImGui frame.
void handle_keys(Context& context);

}  // namespace cellglass
