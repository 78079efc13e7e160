// The form for one step of the lesson that is being written.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

/// Changes `step` as the author does. Returns whether any change was typed, or dragged on a slider.
bool draw_step_form(Context& context, StepText& step, bool is_first);

/// A field of one paragraph, which grows with its text.
bool paragraph_field(Context& context, const char* name, std::string& value, const char* help);

}  // namespace cellglass
