#include "app/cli/lab/number_types.hpp"

#include <charconv>
#include <cmath>
#include <format>

#include "app/cli/numbers.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/lab/call.hpp"

namespace cellglass {
namespace {

struct NamedNumber {
  lab::NpyType type;
  std::string_view names;    ///< in C++, between bars
  std::string_view vectors;  ///< what the names of its vectors start with
};

constexpr NamedNumber named_numbers[] = {
    {{'b', 1}, "|bool|", "||"},
    {{'i', 1}, "|char|signed char|", "|char|"},
    {{'u', 1}, "|unsigned char|char8_t|", "|uchar|"},
    {{'i', 2}, "|short|", "|short|"},
    {{'u', 2}, "|unsigned short|char16_t|", "|ushort|"},
    {{'i', 4}, "|int|wchar_t|", "|int|"},
    {{'u', 4}, "|unsigned int|unsigned|char32_t|", "|uint|dim|"},
    {{'i', 8}, "|long|long long|", "|long|longlong|"},
    {{'u', 8}, "|unsigned long|unsigned long long|", "|ulong|ulonglong|"},
    {{'f', 2}, "|__half|", "|__half|"},
    {{'f', 4}, "|float|", "|float|"},
    {{'f', 8}, "|double|", "|double|"},
};

/// Ties go to even, and what is too large to infinity.
std::uint16_t half_bits(double value) {
  const int sign = std::signbit(value) ? 0x8000 : 0;
  const double size = std::abs(value);
  if (!std::isfinite(size) || size >= 65520) return sign | (std::isnan(size) ? 0x7E00 : 0x7C00);
  const int exponent = std::max(std::ilogb(size), -14);
  return sign | (((exponent + 14) << 10) + static_cast<int>(std::nearbyint(std::ldexp(size, 10 - exponent))));
}

std::vector<std::byte> float_bytes(std::string_view text, lab::NpyType type) {
  const bool has_suffix = text.size() > 1 && text.ends_with('f') && text[text.size() - 2] != 'n' && text[1] != 'x';
  const double value = typed_number("it", text.substr(0, text.size() - (has_suffix ? 1 : 0)), false);
  if (type.bytes == 8) return lab::CallArgument::of(value).value;
  const double overflow = type.bytes == 4 ? 0x1.ffffffp127 : 65520;
  if (std::isfinite(value) && std::abs(value) >= overflow)
    throw InputError(std::format("{:.80} does not fit in a {}", text, type.name()));
  return (type.bytes == 4 ? lab::CallArgument::of(static_cast<float>(value)) : lab::CallArgument::of(half_bits(value)))
      .value;
}

/// Nothing if it passes 64 bits or, being written as 1e18 is, passes what a double holds exactly.
std::optional<std::uint64_t> magnitude_of(std::string_view text) {
  const bool is_hexadecimal = text.starts_with("0x");
  const std::string_view digits = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 2 * is_hexadecimal);
  std::uint64_t magnitude = 0;
  const char* end = std::to_address(digits.end());
  const auto [stop, error] = std::from_chars(std::to_address(digits.begin()), end, magnitude, is_hexadecimal ? 16 : 10);
  if (!digits.empty() && stop == end) return error == std::errc{} ? std::optional(magnitude) : std::nullopt;
  const double value = std::abs(typed_number("it", text, true));
  return value < 0x1p53 ? std::optional(static_cast<std::uint64_t>(value)) : std::nullopt;
}

std::vector<std::byte> integer_bytes(std::string_view text, lab::NpyType type) {
  if (type.kind == 'b' && (text == "true" || text == "false")) text = text == "true" ? "1" : "0";
  const std::uint64_t highest = type.kind == 'b' ? 1 : ~std::uint64_t{0} >> (64 - 8 * type.bytes + (type.kind == 'i'));
  const std::uint64_t deepest = type.kind == 'i' ? highest + 1 : 0;
  const bool is_negative = text.starts_with('-');
  const std::optional<std::uint64_t> magnitude = magnitude_of(text);
  if (!magnitude || *magnitude > (is_negative ? deepest : highest)) {
    throw InputError(std::format("{:.80} does not fit; {} takes the digits of a number from {}{} to {}", text,
                                 type.name(), deepest > 0 ? "-" : "", deepest, highest));
  }
  std::vector<std::byte> bytes = lab::CallArgument::of(is_negative ? 0 - *magnitude : *magnitude).value;
  bytes.resize(type.bytes);
  return bytes;
}

}  // namespace

std::optional<VectorType> vector_type_named(std::string_view name) {
  if (name.size() < 2) return std::nullopt;
  if (name.ends_with("4_16a") || name.ends_with("4_32a")) name.remove_suffix(4);
  const auto is_among = [](std::string_view word, std::string_view list) {
    return list.find(std::format("|{}|", word)) != std::string_view::npos;
  };
  for (const NamedNumber& number : named_numbers) {
    if (name == number.type.name() || is_among(name, number.names)) return VectorType{number.type};
    if (name.back() >= '1' && name.back() <= '4' && is_among(name.substr(0, name.size() - 1), number.vectors))
      return VectorType{number.type, static_cast<std::size_t>(name.back() - '0')};
  }
  return std::nullopt;
}

std::vector<std::byte> number_bytes(std::string_view text, lab::NpyType type) {
  return type.kind == 'f' ? float_bytes(trimmed(text), type) : integer_bytes(trimmed(text), type);
}

}  // namespace cellglass
