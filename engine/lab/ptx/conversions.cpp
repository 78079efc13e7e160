// cvt. A float on its way to another type passes through a double, which holds every one exactly.
#include "engine/lab/ptx/floats.hpp"
#include "engine/lab/ptx/form.hpp"

namespace cellglass::lab::ptx::detail {
namespace {

/// In a conversion ".ftz" acts only on an f32.
Mode without_flushing(Mode mode) {
  mode.flushes = 0;
  return mode;
}

double from_float(const Mode& mode, Bits a) {
  if (mode.bits == 32) return read<float>(mode, a);
  return mode.bits == 64 ? std::bit_cast<double>(a) : read_half(without_flushing(mode), a);
}

/// The sum rounds once. If another rounding is to follow, the bits that a double may lack first become one odd bit.
double from_integer(const Mode& mode, Bits a) {
  Bits value = mode.in(a);
  const bool is_negative = mode.is_signed && value >> 63 != 0;
  if (mode.result_bits < 64 && (is_negative ? ~value : value) >> 53 != 0 && (value & 0x7FF) != 0)
    value = (value & ~Bits{0x7FF}) | 0x800;
  const auto high = static_cast<std::int64_t>(extend(value >> 32, 32, is_negative));
  return static_cast<double>(high) * 0x1p32 + static_cast<double>(static_cast<std::int64_t>(value & low_bits(32)));
}

Bits to_float(const Mode& mode, double value) {
  if (mode.result_bits == 32) return write(mode, static_cast<float>(value));
  return mode.result_bits == 64 ? write(without_flushing(mode), value) : write_half(without_flushing(mode), value);
}

Bits largest_result(const Mode& mode) { return low_bits(mode.result_bits - mode.result_is_signed); }
Bits smallest_result(const Mode& mode) { return mode.result_is_signed ? ~largest_result(mode) : 0; }

Bits resize_integer(const Mode& mode, Bits a) { return mode.in(a); }

Bits clamp_integer(const Mode& mode, Bits a) {
  const auto value = static_cast<std::int64_t>(mode.in(a));
  if (mode.is_signed && value < 0) return std::max(value, static_cast<std::int64_t>(smallest_result(mode)));
  return std::min(mode.in(a), largest_result(mode));
}

Bits float_to_integer(const Mode& mode, Bits a) {
  const double value = round_to_integer(from_float(mode, a), mode.rounding);
  if (std::isnan(value)) return mode.bits == 64 || mode.result_bits == 64 ? Bits{1} << (mode.result_bits - 1) : 0;
  if (value >= static_cast<double>(largest_result(mode))) return largest_result(mode);
  if (value <= static_cast<double>(static_cast<std::int64_t>(smallest_result(mode)))) return smallest_result(mode);
  return value < 0 ? static_cast<Bits>(static_cast<std::int64_t>(value)) : static_cast<Bits>(value);
}

Bits integer_to_float(const Mode& mode, Bits a) { return to_float(mode, from_integer(mode, a)); }
Bits float_to_float(const Mode& mode, Bits a) { return to_float(mode, from_float(mode, a)); }
Bits float_to_whole_float(const Mode& mode, Bits a) {
  return to_float(mode, round_to_integer(from_float(mode, a), mode.rounding));
}
Bits floats_to_pair(const Mode& mode, Bits a, Bits b) {
  return write_half(mode, from_float(mode, a)) << 16 | write_half(mode, from_float(mode, b));
}

}  // namespace

Loop decode_conversion(Form& form) {
  const Type source = form.type;
  const Type result = form.types.front();
  if (source.is_pair || !(source.is_integer() || source.is_float()) || !(result.is_integer() || result.is_float()))
    return {};
  form.mode.saturates = form.take("sat");
  if (source.is_integer() && result.is_integer())
    return form.mode.saturates ? plain<clamp_integer>() : quick<resize_integer>();
  form.mode.flushes = !result.is_pair && form.take("ftz");
  if (const auto rounding = source.is_float() ? form.take_one_of({"rni", "rzi", "rmi", "rpi"}) : std::nullopt) {
    form.mode.rounding = *rounding;
    if (result.is_integer()) return plain<float_to_integer>();
    return result == source ? plain<float_to_whole_float>() : Loop{};
  }
  const std::optional<std::uint32_t> rounding = form.take_one_of({"rn", "rz", "rm", "rp"});
  if (result.is_integer() || (!rounding && (source.is_integer() || result.bits < source.bits))) return {};
  form.mode.rounding = rounding.value_or(to_nearest);
  if (source.is_integer()) return result.is_pair ? Loop{} : rounded<integer_to_float>();
  form.mode.rectifies = (result.is_pair || result.bits == 16) && form.take("relu");
  if (result.is_pair) return source.bits == 32 ? plain<floats_to_pair>() : Loop{};
  return rounded<float_to_float>();
}

}  // namespace cellglass::lab::ptx::detail
