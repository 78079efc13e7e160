// A first distance test in three instructions, on positions rounded to a byte for each axis.
#pragma once

#include "engine/space/position.hpp"

namespace cellglass {

/// The bytes repeat through space, about every three cutoffs. Repeating and rounding can let a far particle through,
/// to be rejected by the real test, but can never stop a neighbour.
class Sieve {
 public:
  /// The array of rounded positions is read this far past its last particle.
  static constexpr Index overrun = 8;

  Sieve() = default;
  /// For an upright box. Candidates lie within `cutoff` plus `cell_width` on each axis.
  Sieve(const Box& box, double cutoff, double cell_width, std::uint32_t* rounded);

  CELLGLASS_HD std::uint32_t round(const Position& p) const {
    const auto along = [&](int axis) {
      return static_cast<std::uint32_t>(std::uint64_t{p.ticks[axis]} * steps_[axis] >> 32) & 255;
    };
    return along(0) | along(1) << 8 | along(2) << 16;
  }

  /// Notes the position of the particle that has come to `place`.
  CELLGLASS_HD void keep(Index place, const Position& p) const { rounded_[place] = round(p); }

  /// Shifts one bit into `passed` for each of eight particles from `first`, which is a multiple of four.
  CELLGLASS_HD std::uint32_t sift_eight(std::uint32_t own, Index first, std::uint32_t passed) const {
#ifdef __CUDA_ARCH__
    const uint4 a = __ldg(reinterpret_cast<const uint4*>(rounded_ + first));
    const uint4 b = __ldg(reinterpret_cast<const uint4*>(rounded_ + first) + 1);
    const std::uint32_t others[] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
    for (const std::uint32_t other : others) {
      const auto bytes = static_cast<int>(own - other);
      passed = __funnelshift_l(__dp4a(bytes, bytes, minus_limit_), passed, 1);  // the sign bit comes in at the bottom
    }
#else
    for (Index k = 0; k < 8; ++k) {
      std::int32_t sum = minus_limit_;
      for (int shift = 0; shift < 32; shift += 8) {
        const auto byte = static_cast<std::int8_t>((own - rounded_[first + k]) >> shift);
        sum += byte * byte;
      }
      passed = passed << 1 | (sum < 0 ? 1 : 0);
    }
#endif
    return passed;
  }

  std::uint32_t* arrays() const { return rounded_; }

 private:
  Vector3<std::uint32_t> steps_;  ///< of a byte, in all 2^32 ticks of each axis
  std::int32_t minus_limit_ = 0;  ///< on the squared distance, in steps
  std::uint32_t* rounded_ = nullptr;
};

}  // namespace cellglass
