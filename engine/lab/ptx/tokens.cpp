#include "engine/lab/ptx/tokens.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <format>

#include "engine/core/errors.hpp"

namespace cellglass::lab::ptx::detail {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_word(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

template <class T, class... Base>
bool read_whole(std::string_view text, T& value, Base... base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

void Tokens::skip(std::size_t characters) {
  const std::string_view skipped = rest_.substr(0, characters);
  line_ += std::ranges::count(skipped, '\n');
  rest_.remove_prefix(skipped.size());
}

void Tokens::skip_space() {
  for (;;) {
    skip(rest_.find_first_not_of(" \t\r\n\f\v"));
    if (rest_.starts_with("//")) {
      skip(rest_.find('\n'));
    } else if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos) fail("a comment never ends");
      skip(end + 2);
    } else {
      return;
    }
  }
}

std::size_t Tokens::length_of_word() const {
  const bool is_decimal = kind_ == Kind::number && rest_.substr(1, 1).find_first_of("xXfFdD") == std::string_view::npos;
  std::size_t length = 1;
  for (; length < rest_.size(); ++length) {
    const char c = rest_[length];
    const bool is_in_decimal = is_decimal && (c == '.' || ((c == '+' || c == '-') && (rest_[length - 1] | ' ') == 'e'));
    if (kind_ == Kind::directive && rest_.substr(length, 2) == "::") {
      ++length;
    } else if (!is_in_word(c) && !is_in_decimal) {
      break;
    }
  }
  return length;
}

std::string_view Tokens::take() {
  const std::string_view taken = token_;
  skip_space();
  // NVRTC counts a closing zero byte as part of the text.
  const char first = rest_.empty() ? '\0' : rest_.front();
  std::size_t length = 1;
  if (first == '\0') {
    kind_ = Kind::end;
    length = 0;
  } else if (first == '"') {
    kind_ = Kind::string;
    while (length < rest_.size() && rest_[length] != '"') length += rest_[length] == '\\' ? 2 : 1;
    if (length++ >= rest_.size()) fail("a string never ends");
  } else if (is_in_word(first) || first == '%' || first == '.') {
    kind_ = first == '.' ? Kind::directive : is_digit(first) ? Kind::number : Kind::name;
    length = length_of_word();
  } else {
    kind_ = Kind::mark;
  }
  token_ = rest_.substr(0, length);
  rest_.remove_prefix(length);
  return taken;
}

bool Tokens::take_if(std::string_view token) {
  if (token_ != token) return false;
  take();
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!take_if(token)) fail_to_find(std::format("'{}'", token));
}

std::string_view Tokens::expect(Kind kind, std::string_view what) {
  if (kind_ != kind) fail_to_find(what);
  return take();
}

Operand Tokens::take_literal() {
  Operand number{.kind = Operand::Kind::integer};
  std::string_view text = token_;
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : '\0';
  bool is_read = true;
  if (text == "WARP_SZ") {
    number.bits = 32;
  } else if (prefix == 'f' || prefix == 'd') {
    number.kind = prefix == 'f' ? Operand::Kind::f32 : Operand::Kind::f64;
    is_read = text.size() == (prefix == 'f' ? 10 : 18) && read_whole(text.substr(2), number.bits, 16);
  } else if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    double value = 0;
    is_read = read_whole(text, value);
    number = {.kind = Operand::Kind::f64, .bits = std::bit_cast<std::uint64_t>(value)};
  } else {
    if (text.ends_with('U')) text.remove_suffix(1);
    const int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : text.starts_with('0') ? 8 : 10;
    is_read = read_whole(text.substr(base == 16 || base == 2 ? 2 : 0), number.bits, base);
  }
  if (!is_read || !is_at_number()) fail_to_find("a number");
  take();
  return number;
}

Operand Tokens::take_number() {
  const bool is_negated = take_if("-");
  const bool is_inverted = take_if("~");
  Operand number = take_literal();
  if (number.kind == Operand::Kind::integer) {
    if (is_inverted) number.bits = ~number.bits;
    if (is_negated) number.bits = 0 - number.bits;
  } else {
    if (is_inverted) fail("'~' needs an integer");
    number.bits ^= std::uint64_t{is_negated} << (number.kind == Operand::Kind::f32 ? 31 : 63);
  }
  return number;
}

std::uint64_t Tokens::take_integer(std::uint64_t most) {
  const Operand number = take_number();
  if (number.kind != Operand::Kind::integer) fail("expected an integer, not a float");
  if (number.bits > most) fail(std::format("{} is over the limit of {}", number.bits, most));
  return number.bits;
}

void Tokens::fail(std::string_view why) const {
  throw InputError(std::format("line {} of the PTX: {}", line_, why.substr(0, 200)));
}

void Tokens::fail_to_find(std::string_view what) const {
  std::string found(token_.substr(0, 60));
  std::ranges::replace_if(found, [](char c) { return c < ' ' || c > '~'; }, '?');
  fail(kind_ == Kind::end ? std::format("expected {}, but the text ends", what)
                          : std::format("expected {}, not '{}'", what, found));
}

}  // namespace cellglass::lab::ptx::detail
