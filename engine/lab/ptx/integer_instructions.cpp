// Arithmetic on integers.
#include <algorithm>

#include "engine/lab/ptx/form.hpp"

namespace cellglass::lab::ptx::detail {
namespace {

std::int64_t as_signed(Bits value) { return static_cast<std::int64_t>(value); }
Bits clamp_to_s32(Bits value) { return std::clamp<std::int64_t>(as_signed(value), INT32_MIN, INT32_MAX); }

Bits add(const Mode&, Bits a, Bits b) { return a + b; }
Bits subtract(const Mode&, Bits a, Bits b) { return a - b; }
Bits negate(const Mode&, Bits a) { return 0 - a; }
Bits absolute(const Mode& mode, Bits a) { return as_signed(mode.in(a)) < 0 ? 0 - a : a; }
Bits minimum(const Mode& mode, Bits a, Bits b) { return mode.ordered(a) < mode.ordered(b) ? a : b; }
Bits maximum(const Mode& mode, Bits a, Bits b) { return mode.ordered(a) > mode.ordered(b) ? a : b; }
Bits add_difference(const Mode& mode, Bits a, Bits b, Bits c) { return c + maximum(mode, a, b) - minimum(mode, a, b); }
Bits add_saturating(const Mode& mode, Bits a, Bits b) { return clamp_to_s32(mode.in(a) + mode.in(b)); }
Bits subtract_saturating(const Mode& mode, Bits a, Bits b) { return clamp_to_s32(mode.in(a)-mode.in(b)); }

/// The manual leaves division by zero to the machine. Here the quotient and the remainder have every bit set.
Bits divide(const Mode& mode, Bits a, Bits b) {
  if (mode.in(b) == 0) return ~Bits{0};
  if (!mode.is_signed) return mode.in(a) / mode.in(b);
  return as_signed(mode.in(b)) == -1 ? 0 - a : as_signed(mode.in(a)) / as_signed(mode.in(b));
}

Bits take_remainder(const Mode& mode, Bits a, Bits b) {
  return mode.in(b) == 0 ? ~Bits{0} : a - divide(mode, a, b) * b;
}

/// The low half, or the whole if the result is twice as wide.
Bits multiply(const Mode& mode, Bits a, Bits b) { return mode.in(a)*mode.in(b); }

Bits multiply_high(const Mode& mode, Bits a, Bits b) {
  const auto widen = [&](Bits value) {
    return mode.is_signed ? static_cast<__uint128_t>(as_signed(mode.in(value))) : mode.in(value);
  };
  return static_cast<Bits>(widen(a) * widen(b) >> mode.bits);
}

/// `option` is the shift that picks 32 bits from the 48.
Bits multiply_24(const Mode& mode, Bits a, Bits b) {
  return extend(a, 24, mode.is_signed) * extend(b, 24, mode.is_signed) >> mode.option;
}

template <auto product>
Bits multiply_and_add(const Mode& mode, Bits a, Bits b, Bits c) {
  return product(mode, a, b) + c;
}

template <auto product>
Bits multiply_and_add_saturating(const Mode& mode, Bits a, Bits b, Bits c) {
  return add_saturating(mode, product(mode, a, b), c);
}

WithFlag add_with_carry(const Mode& mode, Bits a, Bits b, Bits carry) {
  const __uint128_t sum = __uint128_t{a & low_bits(mode.bits)} + (b & low_bits(mode.bits)) + (carry & 1);
  return {static_cast<Bits>(sum), sum >> mode.bits != 0};
}

WithFlag subtract_with_borrow(const Mode& mode, Bits a, Bits b, Bits borrow) {
  const WithFlag sum = add_with_carry(mode, a, ~b, ~borrow);
  return {sum.value, !sum.flag};
}

template <auto product>
WithFlag multiply_and_add_with_carry(const Mode& mode, Bits a, Bits b, Bits c, Bits carry) {
  return add_with_carry(mode, product(mode, a, b), c, carry);
}

/// `a` holds `terms` numbers. They meet as many bytes of `b`, from byte `option` / 2, which are signed if it is odd.
template <int terms>
Bits dot_product(const Mode& mode, Bits a, Bits b, Bits c) {
  constexpr int bits = 32 / terms;
  for (int k = 0; k < terms; ++k)
    c += extend(a >> bits * k, bits, mode.is_signed) * extend(b >> 8 * (k + mode.option / 2), 8, mode.option % 2 == 1);
  return c;
}

/// Of the unsigned numbers packed in a word. If `option` is 1 they are all added to `c`.
template <int bits>
Bits packed_differences(const Mode& mode, Bits a, Bits b, Bits c) {
  Bits packed = 0;
  for (int shift = 0; shift < 32; shift += bits) {
    const Bits difference = add_difference({.bits = bits}, a >> shift & low_bits(bits), b >> shift & low_bits(bits), 0);
    packed |= difference << shift;
    c += difference;
  }
  return mode.option == 1 ? c : packed;
}

Loop decode_packed_differences(Form& form) {
  if (std::ranges::count(form.types, type_named("u32")) != 3) return {};
  form.mode.option = form.take("add");
  return form.opcode == "vabsdiff2" ? plain<packed_differences<16>>() : plain<packed_differences<8>>();
}

Loop decode_dot_product(Form& form) {
  const Type first = form.types.front();
  const Type second = form.types.back();
  const std::optional<std::uint32_t> half = form.opcode == "dp2a" ? form.take_one_of({"lo", "hi"}) : 0;
  if (!half || !first.is_integer() || first.bits != 32 || second.bits != 32) return {};
  form.set_types(first, first.is_signed() ? first : second);
  form.mode.option = 4 * *half + second.is_signed();
  return form.opcode == "dp2a" ? plain<dot_product<2>>() : plain<dot_product<4>>();
}

Loop decode_carry(Form& form, std::string_view opcode, bool reads_carry) {
  const Operand carry{.kind = Operand::Kind::special, .name = "%carry"};
  form.inputs.push_back(reads_carry ? carry : Operand{.kind = Operand::Kind::integer});
  form.outputs.push_back(form.take("cc") ? carry : Operand());
  form.outputs_written = 2;
  if (opcode == "add") return plain<add_with_carry>();
  if (opcode == "sub") return plain<subtract_with_borrow>();
  if (opcode != "mad") return {};
  if (form.take("lo")) return plain<multiply_and_add_with_carry<multiply>>();
  return form.take("hi") ? plain<multiply_and_add_with_carry<multiply_high>>() : Loop{};
}

Loop decode_product(Form& form) {
  const bool adds = form.opcode.starts_with("mad");
  const bool is_high = form.take("hi");
  const bool saturates = adds && is_high && form.type == type_named("s32") && form.take("sat");
  if (form.opcode.ends_with("24")) {
    if (form.type.bits != 32 || (!is_high && !form.take("lo"))) return {};
    form.mode.option = is_high ? 16 : 0;
    if (saturates) return plain<multiply_and_add_saturating<multiply_24>>();
    return adds ? plain<multiply_and_add<multiply_24>>() : plain<multiply_24>();
  }
  if (saturates) return plain<multiply_and_add_saturating<multiply_high>>();
  if (is_high) return adds ? plain<multiply_and_add<multiply_high>>() : plain<multiply_high>();
  if (form.type.bits < 64 && form.take("wide")) {
    form.mode.result_bits = 2 * form.type.bits;
  } else if (!form.take("lo")) {
    return {};
  }
  return adds ? quick<multiply_and_add<multiply>>() : quick<multiply>();
}

}  // namespace

Loop decode_integer(Form& form) {
  const std::string_view opcode = form.opcode;
  if (!form.type.is_integer() || form.type.bits < 16) return {};
  if (opcode == "addc" || opcode == "subc" || opcode == "madc") return decode_carry(form, opcode.substr(0, 3), true);
  if (std::ranges::count(form.modifiers, "cc") != 0) return decode_carry(form, opcode, false);
  if (opcode == "mul" || opcode == "mad" || opcode == "mul24" || opcode == "mad24") return decode_product(form);
  if (opcode == "dp2a" || opcode == "dp4a") return decode_dot_product(form);
  if (opcode == "vabsdiff2" || opcode == "vabsdiff4") return decode_packed_differences(form);
  const auto saturates = [&] { return form.type == type_named("s32") && form.take("sat"); };
  if (opcode == "add") return saturates() ? plain<add_saturating>() : quick<add>();
  if (opcode == "sub") return saturates() ? plain<subtract_saturating>() : quick<subtract>();
  if (opcode == "min") return quick<minimum>();
  if (opcode == "max") return quick<maximum>();
  if (opcode == "div") return plain<divide>();
  if (opcode == "rem") return plain<take_remainder>();
  if (opcode == "sad") return plain<add_difference>();
  if (opcode == "neg" && form.type.is_signed()) return quick<negate>();
  return opcode == "abs" && form.type.is_signed() ? plain<absolute>() : Loop{};
}

}  // namespace cellglass::lab::ptx::detail
