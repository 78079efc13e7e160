#include "engine/core/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <numeric>
#include <utility>
#include <vector>

namespace cellglass {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t k = 0; k < b.size(); ++k) {
      const std::size_t best = std::min({row[k] + 1, row[k + 1] + 1, diagonal + (letter == b[k] ? 0 : 1)});
      diagonal = std::exchange(row[k + 1], best);
    }
  }
  return row.back();
}

std::optional<double> parse_plain_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (const auto value = parse_plain_number(text)) return value;
  // Typeset text has a minus sign of its own, and Fortran writes the exponent of a double with a D.
  constexpr std::string_view minus = "\u2212";
  if (text.size() > 100 || text.find_first_of("dD\xE2") == std::string_view::npos) return std::nullopt;
  std::string plain(text);
  for (std::size_t at = plain.find(minus); at != std::string::npos; at = plain.find(minus))
    plain.replace(at, minus.size(), "-");
  // Without a point or a sign, 3D1 is more likely a name.
  if (plain.find_first_of(".+-") != std::string::npos)
    std::ranges::replace_if(plain, [](char letter) { return letter == 'd' || letter == 'D'; }, 'e');
  return parse_plain_number(plain);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t place = digits.size(); place > 3; place -= 3) digits.insert(place - 3, ",");
  return digits;
}

std::string as_bytes(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return concatenated(significant(bytes, 3), " ", units[unit]);
}

std::string joined(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
  return list;
}

std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string> known) {
  const std::string typed = lower_case(name.substr(0, 80));
  const auto nearest =
      std::ranges::min_element(known, {}, [&](const std::string& other) { return edit_distance(typed, other); });
  return concatenated("unknown ", kind, " '", name.substr(0, 80), "'; the nearest is '", *nearest,
                      "' (there are: ", joined(known), ")");
}

}  // namespace cellglass
