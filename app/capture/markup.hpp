// Text and pictures, made fit to stand in SVG, HTML and WebVTT.
#pragma once

#include <string>
#include <string_view>

namespace cellglass {

/// Control characters, which XML cannot hold, become spaces.
std::string escaped_for_markup(std::string_view text);

std::string png_data_url(std::string_view png);

}  // namespace cellglass
