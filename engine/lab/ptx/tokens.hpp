// The words, numbers and punctuation of PTX, read one at a time.
#pragma once

#include "engine/lab/ptx/module.hpp"

namespace cellglass::lab::ptx::detail {

class Tokens {
 public:
  /// A directive is anything that starts with a dot, so modifiers and types are among them.
  enum class Kind : std::uint8_t { end, name, directive, number, string, mark };

  explicit Tokens(std::string_view text) : rest_(text) { take(); }

  Kind kind() const { return kind_; }
  std::string_view peek() const { return token_; }
  std::string_view take();
  bool take_if(std::string_view token);
  void expect(std::string_view token);
  std::string_view expect(Kind kind, std::string_view what);

  /// An integer or a float, with any sign.
  Operand take_number();
  std::uint64_t take_integer(std::uint64_t most = UINT64_MAX);
  bool is_at_number() const { return kind_ == Kind::number || token_ == "-" || token_ == "~" || token_ == "WARP_SZ"; }

  [[noreturn]] void fail(std::string_view why) const;
  [[noreturn]] void fail_to_find(std::string_view what) const;

 private:
  void skip(std::size_t characters);
  void skip_space();
  std::size_t length_of_word() const;
  Operand take_literal();

  std::string_view rest_, token_;
  Kind kind_ = Kind::end;
  std::size_t line_ = 1;
};

}  // namespace cellglass::lab::ptx::detail
