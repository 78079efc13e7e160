#include "engine/lab/ptx/types.hpp"

#include <bit>

namespace cellglass::lab::ptx::detail {

Type type_named(std::string_view name) {
  using enum Type::Family;
  if (name == "pred") return {predicate, 1};
  if (name == "b128") return {untyped, 128};
  if (name == "bf16") return {brain_floating, 16};
  if (name == "f16x2" || name == "bf16x2") return {name == "f16x2" ? floating : brain_floating, 32, true};
  if (name.empty() || name == "f8") return {};
  const std::string_view size = name.substr(1);
  const int bits = size == "8" ? 8 : size == "16" ? 16 : size == "32" ? 32 : size == "64" ? 64 : 0;
  const Type::Family family = name[0] == 'b'   ? untyped
                              : name[0] == 'u' ? unsigned_integer
                              : name[0] == 's' ? signed_integer
                              : name[0] == 'f' ? floating
                                               : none;
  return bits == 0 || family == none ? Type{} : Type{family, bits};
}

std::optional<std::uint64_t> bits_of_immediate(const Operand& number, Type type) {
  if (number.kind == Operand::Kind::integer) {
    if (type.family == Type::Family::predicate) return number.bits != 0;
    return type.is_float() && number.bits != 0 ? std::nullopt : std::optional(number.bits);
  }
  if ((type.family != Type::Family::floating && type.family != Type::Family::untyped) || type.is_pair)
    return std::nullopt;
  const bool is_single = number.kind == Operand::Kind::f32;
  if (type.bits == (is_single ? 32 : 64)) return number.bits;
  if (type.bits == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(number.bits)));
  if (type.bits == 64)
    return std::bit_cast<std::uint64_t>(double{std::bit_cast<float>(static_cast<std::uint32_t>(number.bits))});
  return std::nullopt;
}

}  // namespace cellglass::lab::ptx::detail
