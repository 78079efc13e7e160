// Logic, shifts, and the instructions on fields of bits.
#include <algorithm>

#include "engine/lab/ptx/form.hpp"

namespace cellglass::lab::ptx::detail {
namespace {

constexpr Bits no_position = 0xFFFFFFFF;

Bits word(Bits value) { return value & low_bits(32); }
Bits bit_and(const Mode&, Bits a, Bits b) { return a & b; }
Bits bit_or(const Mode&, Bits a, Bits b) { return a | b; }
Bits bit_xor(const Mode&, Bits a, Bits b) { return a ^ b; }
Bits bit_not(const Mode&, Bits a) { return ~a; }
Bits logical_not(const Mode& mode, Bits a) { return mode.in(a) == 0; }

Bits look_up_logic(const Mode&, Bits a, Bits b, Bits c, Bits table) {
  Bits result = 0;
  for (int row = 0; row < 8; ++row)
    if ((table >> row & 1) != 0)
      result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
  return result;
}

Bits shift_left(const Mode&, Bits a, Bits b) { return (a << (b & 63)) & all_if(word(b) < 64); }

Bits shift_right(const Mode& mode, Bits a, Bits b) {
  const Bits fill = 0 - ((mode.in(a) >> 63) & mode.is_signed);
  return (((mode.in(a) ^ fill) >> (b & 63)) & all_if(word(b) < 64)) ^ fill;
}

/// `option` is 1 for ".clamp" and 0 for ".wrap".
Bits limited(const Mode& mode, Bits count) { return mode.option == 1 ? std::min<Bits>(word(count), 32) : count & 31; }
Bits funnel_left(const Mode& mode, Bits a, Bits b, Bits c) { return (b << 32 | word(a)) << limited(mode, c) >> 32; }
Bits funnel_right(const Mode& mode, Bits a, Bits b, Bits c) { return (b << 32 | word(a)) >> limited(mode, c); }
Bits make_mask(const Mode& mode, Bits a, Bits b) { return low_bits(limited(mode, b)) << limited(mode, a); }
Bits extend_low_bits(const Mode& mode, Bits a, Bits b) { return extend(a, limited(mode, b), mode.is_signed); }

Bits count_ones(const Mode& mode, Bits a) { return std::popcount(mode.in(a)); }
Bits count_leading_zeros(const Mode& mode, Bits a) { return mode.bits - std::bit_width(mode.in(a)); }

/// The highest that differs from the sign. If `option` is 1 it is counted from the top.
Bits find_highest_bit(const Mode& mode, Bits a) {
  const Bits value = mode.in(a);
  const Bits width = std::bit_width(mode.is_signed && value >> 63 != 0 ? ~value : value);
  if (width == 0) return no_position;
  return mode.option == 1 ? mode.bits - width : width - 1;
}

Bits find_nth_one(const Mode&, Bits mask, Bits base, Bits offset) {
  const std::int64_t wanted = static_cast<std::int32_t>(offset);
  std::int64_t left = std::max<std::int64_t>(std::abs(wanted), 1);
  for (Bits position = word(base); position < 32; position += wanted < 0 ? -1 : 1) {
    if ((mask >> position & 1) != 0 && --left == 0) return position;
    if (wanted == 0) break;
  }
  return no_position;
}

Bits reverse_bits(const Mode& mode, Bits a) {
  Bits result = 0;
  for (int k = 0; k < mode.bits; ++k) result = result << 1 | (a >> k & 1);
  return result;
}

Bits extract_field(const Mode& mode, Bits a, Bits position, Bits length) {
  return extend(shift_right(mode, a, position & 0xFF), length & 0xFF, mode.is_signed);
}

Bits insert_field(const Mode& mode, Bits a, Bits b, Bits position, Bits length) {
  const Bits field = shift_left(mode, low_bits(length & 0xFF), position & 0xFF);
  return (b & ~field) | (shift_left(mode, a, position & 0xFF) & field);
}

Bits permute_bytes(const Mode&, Bits a, Bits b, Bits selectors) {
  Bits result = 0;
  for (int k = 0; k < 4; ++k, selectors >>= 4) {
    const Bits byte = (b << 32 | word(a)) >> 8 * (selectors & 7) & 0xFF;
    result |= ((selectors & 8) != 0 ? (byte >> 7) * 0xFF : byte) << 8 * k;
  }
  return result;
}

Bits permute_by_pattern(const Mode& mode, Bits a, Bits b, Bits c) {
  static constexpr std::uint16_t selectors[6][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543},  // f4e
      {0x5670, 0x6701, 0x7012, 0x0123},  // b4e
      {0x0000, 0x1111, 0x2222, 0x3333},  // rc8
      {0x3210, 0x3211, 0x3222, 0x3333},  // ecl
      {0x0000, 0x1110, 0x2210, 0x3210},  // ecr
      {0x1010, 0x3232, 0x1010, 0x3232},  // rc16
  };
  return permute_bytes(mode, a, b, selectors[mode.option][c & 3]);
}

Loop with_limit(Form& form, Loop loop) {
  const std::optional<std::uint32_t> limit = form.take_one_of({"wrap", "clamp"});
  form.mode.option = limit.value_or(0);
  return limit ? loop : Loop{};
}

Loop decode_on_words(Form& form) {
  const std::string_view opcode = form.opcode;
  if (opcode == "szext" && form.type.is_integer()) return with_limit(form, plain<extend_low_bits>());
  if (form.type.is_integer()) return {};
  if (opcode == "lop3") return plain<look_up_logic>();
  if (opcode == "fns") return plain<find_nth_one>();
  if (opcode == "bmsk") return with_limit(form, plain<make_mask>());
  if (opcode == "shf" && form.take("l")) return with_limit(form, plain<funnel_left>());
  if (opcode == "shf" && form.take("r")) return with_limit(form, plain<funnel_right>());
  if (opcode != "prmt") return {};
  const std::optional<std::uint32_t> pattern = form.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  form.mode.option = pattern.value_or(0);
  return pattern ? plain<permute_by_pattern>() : plain<permute_bytes>();
}

}  // namespace

Loop decode_bitwise(Form& form) {
  const std::string_view opcode = form.opcode;
  if (opcode == "and") return quick<bit_and>();
  if (opcode == "or") return quick<bit_or>();
  if (opcode == "xor") return quick<bit_xor>();
  if (opcode == "not") return quick<bit_not>();
  if (form.type.bits < 16) return {};
  if (opcode == "cnot") return plain<logical_not>();
  if (opcode == "shl") return quick<shift_left>();
  if (opcode == "shr") return quick<shift_right>();
  if (form.type.bits < 32) return {};
  if (form.type.is_integer()) {
    if (opcode == "bfe") return plain<extract_field>();
    if (opcode == "bfind") {
      form.mode.option = form.take("shiftamt");
      form.set_types(form.type, type_named("u32"));
      return plain<find_highest_bit>();
    }
  } else {
    if (opcode == "popc") return plain<count_ones>();
    if (opcode == "clz") return plain<count_leading_zeros>();
    if (opcode == "brev") return plain<reverse_bits>();
    if (opcode == "bfi") return plain<insert_field>();
  }
  return form.type.bits == 32 ? decode_on_words(form) : Loop{};
}

}  // namespace cellglass::lab::ptx::detail
