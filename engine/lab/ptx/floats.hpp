// Floats as the bits in a register, with the modifiers that act on the way in and out.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/lab/ptx/lanewise.hpp"

namespace cellglass::lab::ptx::detail {

template <class Float>
using BitsOf = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;

template <class Float>
Float flushed(const Mode& mode, Float value) {
  return mode.flushes && std::abs(value) < std::numeric_limits<Float>::min() ? std::copysign(Float{0}, value) : value;
}

/// To [0, 1], where NaN and -0 become 0.
template <class Float>
Float saturated(const Mode& mode, Float value) {
  if (!mode.saturates) return value;
  return value > 0 ? std::min(value, Float{1}) : 0;
}

template <class Float>
Float read(const Mode& mode, Bits bits) {
  return flushed(mode, std::bit_cast<Float>(static_cast<BitsOf<Float>>(bits)));
}

/// A GPU has one NaN for all its single-precision results, but keeps a double's payload.
template <class Float>
Bits write(const Mode& mode, Float value) {
  const Float result = saturated(mode, flushed(mode, value));
  return sizeof(Float) == 4 && std::isnan(result) ? 0x7FFFFFFF : std::bit_cast<BitsOf<Float>>(result);
}

/// From the low 16 bits, as an f16 or a bf16.
double read_half(const Mode& mode, Bits bits);
Bits write_half(const Mode& mode, double value);

double round_to_integer(double value, std::uint32_t rounding);

/// Of the two halves of each register, or of the low one if the result is 16 bits wide.
template <auto operation, class... Inputs>
Bits on_halves(const Mode& mode, Inputs... inputs) {
  const Bits high = mode.result_bits == 32 ? write_half(mode, operation(read_half(mode, inputs >> 16)...)) : 0;
  return high << 16 | write_half(mode, operation(read_half(mode, inputs)...));
}

}  // namespace cellglass::lab::ptx::detail
