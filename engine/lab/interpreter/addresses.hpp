// The addresses that an interpreted kernel sees. Each array lies in the middle of a window of its own, so that an
// index which strays still tells which array it was meant for, and can never reach another.
#pragma once

#include <cstdint>

namespace cellglass::lab::detail {

using Address = std::uint64_t;

inline constexpr int window_bits = 36;
inline constexpr std::uint32_t most_windows = 1 << 16;
/// Shared addresses must fit in 32 bits, so their windows are smaller.
inline constexpr int shared_window_bits = 22;
inline constexpr std::uint32_t most_shared_windows = (1 << (32 - shared_window_bits)) - 1;

/// Added to a shared address, this makes it generic. Every other address is generic already.
inline constexpr Address shared_tag = Address{1} << 62;
/// A variable in a thread's stack. The bits from `depth_shift` hold one more than the depth of its call, or 0 for the
/// call that is running.
inline constexpr Address stack_tag = Address{1} << 61;
inline constexpr int depth_shift = 52;
inline constexpr Address function_tag = Address{1} << 63;

/// Window 0 is left empty, for null pointers.
constexpr Address start_of_window(std::uint32_t index, int bits = window_bits) {
  return ((Address{index} + 1) << bits) + (Address{1} << (bits - 1));
}

constexpr bool is_shared(Address address) { return (address >> 32) == (shared_tag >> 32); }
constexpr bool is_on_stack(Address address) { return (address >> 61) == 1; }

}  // namespace cellglass::lab::detail
