// A student's file as text, whichever editor saved it.
#pragma once

#include <string>
#include <string_view>

namespace cellglass::lab {

/// As UTF-8 with no byte-order mark, and with every line ended by '\n'. UTF-16 is converted, and bytes that are not
/// UTF-8 are read as Latin-1.
std::string normalised_source(std::string_view bytes);

/// With spaces in place of comments, strings and characters, so that everything else keeps its place.
std::string code_only(std::string_view source);

constexpr bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || (c & 0x80) != 0;
}

}  // namespace cellglass::lab
