#include "app/cli/numbers.hpp"

#include <charconv>
#include <format>
#include <ranges>

#include "app/cli/arguments.hpp"
#include "engine/core/text.hpp"
#include "engine/io/delimited_rows.hpp"

namespace cellglass {
namespace {

/// Whether the mark at this place has a digit before it and exactly three after it.
bool marks_thousands(std::string_view text, std::size_t at) {
  return at > 0 && at + 4 <= text.size() && holds_digits(text.substr(at - 1, 1)) &&
         holds_digits(text.substr(at + 1, 3)) && !holds_digits(text.substr(at + 4, 1));
}

std::optional<double> spelt_number(std::string_view text) {
  if (text.starts_with("0x")) {
    std::uint64_t value = 0;
    const char* end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin() + 2), end, value, 16);
    return error == std::errc{} && stop == end ? std::optional(static_cast<double>(value)) : std::nullopt;
  }
  std::string digits;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text[at] != '_' && text[at] != '\'') || !marks_thousands(text, at)) digits += text[at];
  }
  return parse_number(digits);
}

}  // namespace

double typed_number(std::string_view option, std::string_view text, bool is_whole, std::optional<Range> allowed) {
  text = trimmed(text);
  const auto refusal = [&](std::string_view rule) {
    return InputError(std::format("{} must be {}, not '{:.80}'", option, rule, text));
  };
  const std::optional<double> number = spelt_number(text);
  if (!number) {
    const bool has_comma = text.find(',') != std::string_view::npos;
    throw refusal(std::format("a {}{}", is_whole ? "whole number such as 1000" : "number such as 0.5",
                              has_comma ? ", with no comma" : ""));
  }
  if (allowed && (std::isnan(*number) || *number < allowed->low || *number > allowed->high))
    throw refusal(std::format("from {:.10g} to {:.10g}", allowed->low, allowed->high));
  const bool may_be_thousands =
      text.size() > 4 && text[text.size() - 4] == '.' && marks_thousands(text, text.size() - 4);
  if (is_whole && (*number != std::floor(*number) || may_be_thousands)) throw refusal("a whole number, with no point");
  return *number;
}

std::vector<double> parse_numbers(std::string_view option, std::string_view text, char separator) {
  std::vector<double> numbers;
  for (const auto part : std::views::split(text, separator)) {
    const std::string_view word = trimmed({part.begin(), part.end()});
    const std::optional<double> number = spelt_number(word);
    // The tail of 1,000 or of 2,05 is no number of its own.
    const bool is_tail = separator == ',' && !numbers.empty() && word.starts_with('0') && holds_digits(word.substr(1));
    if (!number || !std::isfinite(*number) || is_tail) {
      throw InputError(std::format("{} takes numbers such as 2.5 or 1000 with '{}' between them, not '{}'", option,
                                   separator, text));
    }
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace cellglass
