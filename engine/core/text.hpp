// Reading and writing the small pieces of text that messages and options are made of.
#pragma once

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

/// "1,048,576".
std::string with_commas(std::uint64_t number);
/// "1.50 MiB".
std::string as_bytes(double bytes);
/// "a, b, c".
std::string joined(std::span<const std::string> names);

/// "unknown KIND 'NAME'", with the nearest of the `known` names and the whole list.
std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string> known);

}  // namespace cellglass
