// From text as it is stored to what ImGui must be given, since ImGui draws one character at a time from the left.
#pragma once

#include <string>
#include <string_view>

namespace cellglass {

/// Puts accents on their letters, joins Arabic, and reverses what reads from the right. Lines have to be broken before
/// they are reversed, so give the width that ImGui will wrap at, if it will. It measures with the present font.
std::string shaped(std::string_view words, float wrap_width = 0);

}  // namespace cellglass
