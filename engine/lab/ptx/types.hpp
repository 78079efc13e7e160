// The types that PTX names in declarations and modifiers.
#pragma once

#include "engine/lab/ptx/module.hpp"

namespace cellglass::lab::ptx::detail {

struct Type {
  enum class Family : std::uint8_t {
    none,
    predicate,
    untyped,
    unsigned_integer,
    signed_integer,
    floating,
    brain_floating
  };

  Family family = Family::none;
  int bits = 0;
  bool is_pair = false;  ///< such as f16x2, whose `bits` are 32

  bool is_signed() const { return family == Family::signed_integer; }
  bool is_integer() const { return family == Family::unsigned_integer || is_signed(); }
  bool is_float() const { return family == Family::floating || family == Family::brain_floating; }
  bool operator==(const Type&) const = default;
};

/// From a name such as "u32". Its family is `none` if there is no such type.
Type type_named(std::string_view name);

/// Nothing if a number of that kind cannot stand for the type.
std::optional<std::uint64_t> bits_of_immediate(const Operand& number, Type type);

}  // namespace cellglass::lab::ptx::detail
