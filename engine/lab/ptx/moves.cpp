// Instructions that copy bits: mov, with its packing and unpacking, selp and slct.
#include "engine/lab/ptx/floats.hpp"
#include "engine/lab/ptx/form.hpp"

namespace cellglass::lab::ptx::detail {
namespace {

Bits copy(const Mode&, Bits a) { return a; }
Bits select(const Mode&, Bits a, Bits b, Bits c) { return b ^ ((a ^ b) & (0 - (c & 1))); }
Bits select_by_integer(const Mode&, Bits a, Bits b, Bits c) { return static_cast<std::int32_t>(c) >= 0 ? a : b; }
Bits select_by_float(const Mode& mode, Bits a, Bits b, Bits c) { return read<float>(mode, c) >= 0 ? a : b; }
Bits pack_two(const Mode& mode, Bits a, Bits b) { return mode.in(a) | b << mode.bits; }
Bits pack_four(const Mode& mode, Bits a, Bits b, Bits c, Bits d) {
  return pack_two(mode, a, pack_two(mode, b, pack_two(mode, c, d)));
}

void unpack(Lanes* const* outputs, const Lanes* const* inputs, std::uint32_t mask, std::uint32_t mode_bits) {
  const auto mode = std::bit_cast<Mode>(mode_bits);
  for (; mask != 0; mask &= mask - 1) {
    const int lane = std::countr_zero(mask);
    const Bits whole = (*inputs[0])[lane];
    for (int shift = 0; shift < mode.bits; shift += mode.result_bits)
      (*outputs[shift / mode.result_bits])[lane] = mode.out(whole >> shift);
  }
}

Loop decode_mov(Form& form) {
  if (form.inputs.size() != 1) return {};
  const bool packs = form.inputs[0].kind == Operand::Kind::vector;
  if (!packs && form.outputs.size() == 1) return quick<copy>();
  const std::size_t parts = packs ? form.inputs[0].parts.size() : form.outputs.size();
  if ((parts != 2 && parts != 4) || form.type.family != Type::Family::untyped || form.type.bits / parts < 8) return {};
  const Type part{Type::Family::untyped, static_cast<int>(form.type.bits / parts)};
  if (!packs) {
    form.set_types(form.type, part);
    form.outputs_written = parts;
    return {unpack, 1};
  }
  form.set_types(part, form.type);
  form.inputs = std::vector(form.inputs[0].parts);
  return parts == 2 ? plain<pack_two>() : plain<pack_four>();
}

}  // namespace

Loop decode_move(Form& form) {
  if (form.opcode == "mov") return decode_mov(form);
  if (form.inputs.size() != 3) return {};
  if (form.opcode == "selp") {
    if (std::exchange(form.inputs[2].negated, false)) std::swap(form.inputs[0], form.inputs[1]);
    form.later_type = type_named("pred");
    form.selects = true;
    return quick<select>();
  }
  form.later_type = form.type;
  form.set_types(form.types.front(), form.types.front());
  if (form.later_type == type_named("s32")) return plain<select_by_integer>();
  form.mode.flushes = form.take("ftz");
  return form.later_type == type_named("f32") ? plain<select_by_float>() : Loop{};
}

}  // namespace cellglass::lab::ptx::detail
