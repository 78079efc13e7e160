#include "engine/lab/compile/source.hpp"

#include <algorithm>
#include <cstdint>

namespace cellglass::lab {
namespace {

void append_utf8(std::string& text, std::uint32_t code) {
  const int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  constexpr std::uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
  text.push_back(static_cast<char>(leads[following] | code >> 6 * following));
  for (int k = following - 1; k >= 0; --k) text.push_back(static_cast<char>(0x80 | (code >> 6 * k & 0x3F)));
}

std::string from_utf16(std::string_view bytes, bool is_big_endian) {
  const auto unit = [&](std::size_t at) -> std::uint32_t {
    if (at + 1 >= bytes.size()) return 0;
    return static_cast<std::uint8_t>(bytes[at + !is_big_endian]) << 8 |
           static_cast<std::uint8_t>(bytes[at + is_big_endian]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if ((code & 0xFC00) == 0xD800 && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, (code & ~0x7FFU) == 0xD800 ? 0xFFFD : code);
  }
  return text;
}

/// The length of the character that opens `bytes`, or 0 if that is not UTF-8.
std::size_t utf8_length(std::string_view bytes) {
  const auto lead = static_cast<std::uint8_t>(bytes[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = 2 + (lead >= 0xE0) + (lead >= 0xF0);
  if (lead < 0xC2 || lead > 0xF4 || bytes.size() < length) return 0;
  std::uint32_t code = lead & 0x7F >> length;
  for (std::size_t k = 1; k < length; ++k) {
    if ((bytes[k] & 0xC0) != 0x80) return 0;
    code = code << 6 | (bytes[k] & 0x3F);
  }
  constexpr std::uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  return code >= least[length] && code <= 0x10FFFF && (code & ~0x7FFU) != 0xD800 ? length : 0;
}

/// Where the comment, string or character that starts at `at` ends; `at` itself if none starts there.
std::size_t end_of_prose(std::string_view source, std::size_t at) {
  const std::string_view rest = source.substr(at);
  if (rest.starts_with("//")) return std::min(source.find('\n', at), source.size());
  if (rest.starts_with("/*")) return std::min(source.find("*/", at + 2), source.size() - 2) + 2;
  const bool separates_digits = rest[0] == '\'' && at > 0 && is_word_character(source[at - 1]);
  if ((rest[0] != '"' && rest[0] != '\'') || separates_digits) return at;
  std::size_t end = at + 1;
  while (end < source.size() && source[end] != rest[0] && source[end] != '\n') end += source[end] == '\\' ? 2 : 1;
  return std::min(end + 1, source.size());
}

}  // namespace

std::string normalised_source(std::string_view bytes) {
  std::string converted;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    converted = from_utf16(bytes, bytes[0] == '\xFE');
    bytes = converted;
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string text;
  while (!bytes.empty()) {
    std::size_t length = utf8_length(bytes);
    if (bytes[0] == '\r') {
      text.push_back('\n');
      length += bytes.starts_with("\r\n");
    } else if (length == 0) {
      append_utf8(text, static_cast<std::uint8_t>(bytes[0]));
    } else {
      text += bytes.substr(0, length);
    }
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  if (!text.ends_with('\n')) text.push_back('\n');
  return text;
}

std::string code_only(std::string_view source) {
  std::string code(source);
  for (std::size_t at = 0; at < source.size();) {
    const std::size_t end = end_of_prose(source, at);
    if (end == at) ++at;
    for (; at < end; ++at) code[at] = source[at] == '\n' ? '\n' : ' ';
  }
  return code;
}

}  // namespace cellglass::lab
