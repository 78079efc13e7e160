#include "engine/lab/ptx/floats.hpp"

namespace cellglass::lab::ptx::detail {
namespace {

constexpr int half_fraction_bits = 10, brain_fraction_bits = 7;
constexpr int least_half_exponent = -14, least_brain_exponent = -126;  ///< of normal numbers
constexpr Bits half_infinity = 0x7C00, brain_infinity = 0x7F80, half_sign = 0x8000, half_nan = 0x7FFF;

}  // namespace

double round_to_integer(double value, std::uint32_t rounding) {
  switch (rounding) {
    case to_nearest: return std::nearbyint(value);
    case towards_zero: return std::trunc(value);
    case downwards: return std::floor(value);
    default: return std::ceil(value);
  }
}

double read_half(const Mode& mode, Bits bits) {
  if (mode.is_brain) return read<float>(mode, bits << 16);
  const auto exponent = static_cast<int>((bits & half_infinity) >> half_fraction_bits);
  const Bits fraction = bits & low_bits(half_fraction_bits);
  double size = fraction == 0 ? HUGE_VAL : NAN;
  if (exponent == 0) {
    size = mode.flushes ? 0 : std::ldexp(fraction, least_half_exponent - half_fraction_bits);
  } else if ((bits & half_infinity) != half_infinity) {
    size = std::ldexp(fraction | 1 << half_fraction_bits, exponent - 1 + least_half_exponent - half_fraction_bits);
  }
  return (bits & half_sign) != 0 ? -size : size;
}

Bits write_half(const Mode& mode, double value) {
  value = saturated(mode, value);
  if (std::isnan(value)) return half_nan;
  if (mode.rectifies && value <= 0) return 0;
  const int fraction_bits = mode.result_is_brain ? brain_fraction_bits : half_fraction_bits;
  const int least_exponent = mode.result_is_brain ? least_brain_exponent : least_half_exponent;
  const Bits infinity = mode.result_is_brain ? brain_infinity : half_infinity;
  const Bits sign = std::signbit(value) ? half_sign : 0;
  if (std::isinf(value)) return sign | infinity;
  const int exponent = std::max(std::ilogb(value), least_exponent);
  const auto significand =
      static_cast<Bits>(std::abs(round_to_integer(std::ldexp(value, fraction_bits - exponent), mode.rounding)));
  // The leading bit, and any carry from rounding, add to the exponent.
  const Bits size = (static_cast<Bits>(exponent - least_exponent) << fraction_bits) + significand;
  if (mode.flushes && size >> fraction_bits == 0) return sign;
  const bool may_overflow = mode.rounding == to_nearest || mode.rounding == (sign != 0 ? downwards : upwards);
  return sign | std::min(size, may_overflow ? infinity : infinity - 1);
}

}  // namespace cellglass::lab::ptx::detail
