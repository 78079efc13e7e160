// The keyboard.
#pragma once

#include "app/panels/view_state.hpp"

namespace cellglass {

/// Posts the command of each key pressed in the present ImGui frame.
void handle_keys(Session& session, ViewState& view);

}  // namespace cellglass
