#include "app/capture/markup.hpp"

#include <cstdint>

namespace cellglass {

std::string escaped_for_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    switch (letter) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      default: escaped += letter >= 0 && letter < ' ' && letter != '\n' ? ' ' : letter;
    }
  }
  return escaped;
}

std::string png_data_url(std::string_view png) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string url = "data:image/png;base64,";
  for (std::size_t at = 0; at < png.size(); at += 3) {
    std::uint32_t bits = 0;
    for (std::size_t k = at; k < at + 3; ++k)
      bits = bits << 8 | (k < png.size() ? static_cast<std::uint8_t>(png[k]) : 0);
    for (std::size_t k = 0; k < 4; ++k) url += at + k <= png.size() ? digits[bits >> (18 - 6 * k) & 63] : '=';
  }
  return url;
}

}  // namespace cellglass
