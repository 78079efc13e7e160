// Reading and writing the small pieces of text that messages and options are made of.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cellglass {

/// The number that the whole of `text` spells, if it does. "nan" and "inf" count.
std::optional<double> parse_number(std::string_view text);

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// A number in the fewest digits that stand for it exactly, or else rounded to so many.
template <class Number, class... Format>
std::string in_digits(Number number, Format... format) {
  char digits[400];
  return {digits, std::to_chars(digits, std::end(digits), number, format...).ptr};
}
inline std::string significant(double number, int digits) {
  return in_digits(number, std::chars_format::general, digits);
}

/// Words and numbers, one after another. The search library has this in place of std::format, so that it builds with
/// the GCC 11 and 12 of long-lived systems.
template <class... Parts>
std::string concatenated(const Parts&... parts) {
  std::string text;
  const auto add = [&]<class Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>) {
      text += in_digits(part);
    } else {
      text += part;
    }
  };
  (add(parts), ...);
  return text;
}

/// "1,048,576".
std::string with_commas(std::uint64_t number);
/// "1.50 MiB".
std::string as_bytes(double bytes);
/// "a, b, c".
std::string joined(std::span<const std::string> names);

/// "unknown KIND 'NAME'", with the nearest of the `known` names and the whole list.
std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string> known);

}  // namespace cellglass
