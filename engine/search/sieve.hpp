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

  /// A bit for each candidate that may be a neighbour, and for each that is so close that it must be one.
  struct Verdicts {
    std::uint32_t maybe = 0, surely = 0;
  };

  Sieve() = default;
  /// Candidates lie within `cutoff` plus `cell_width` on each axis.
  Sieve(const Box& box, double cutoff, double cell_width, std::uint32_t* rounded);

  /// The same sieve, which is sure only of what lies within this distance. It must not be beyond the cutoff.
  Sieve sure_within(double distance) const;

  CELLGLASS_HD std::uint32_t round(const Position& p) const {
    const auto [x, y, z] = p.ticks.as<std::uint64_t>();
    const auto byte = [](std::uint64_t steps) { return static_cast<std::uint32_t>(steps >> 32) & 255; };
    return byte(x * steps_.x + y * xy_ + z * xz_) | byte(y * steps_.y + z * yz_) << 8 | byte(z * steps_.z) << 16;
  }

  /// Notes the position of the particle that has come to `place`.
  CELLGLASS_HD void keep(Index place, const Position& p) const { rounded_[place] = round(p); }

  /// Shifts one bit into `passed` for each of eight particles from `first`, which is a multiple of four.
  CELLGLASS_HD std::uint32_t sift_eight(std::uint32_t own, Index first, std::uint32_t passed) const {
    return judge_eight(own, first, {passed}).maybe;
  }

  /// The same for both verdicts, in two instructions more.
  CELLGLASS_HD Verdicts judge_eight(std::uint32_t own, Index first, Verdicts verdicts) const {
#ifdef __CUDA_ARCH__
    const uint4 a = __ldg(reinterpret_cast<const uint4*>(rounded_ + first));
    const uint4 b = __ldg(reinterpret_cast<const uint4*>(rounded_ + first) + 1);
    const std::uint32_t others[] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
    for (const std::uint32_t other : others) {
      const auto bytes = static_cast<int>(own - other);
      const int excess = __dp4a(bytes, bytes, minus_limit_);
      verdicts.maybe = __funnelshift_l(excess, verdicts.maybe, 1);  // the sign bit comes in at the bottom
      verdicts.surely = __funnelshift_l(excess + doubt_, verdicts.surely, 1);
    }
#else
    for (Index k = 0; k < 8; ++k) {
      std::int32_t excess = minus_limit_;
      for (int shift = 0; shift < 32; shift += 8) {
        const auto byte = static_cast<std::int8_t>((own - rounded_[first + k]) >> shift);
        excess += byte * byte;
      }
      verdicts = {verdicts.maybe << 1 | (excess < 0 ? 1 : 0), verdicts.surely << 1 | (excess + doubt_ < 0 ? 1 : 0)};
    }
#endif
    return verdicts;
  }

  /// Whether a particle is surely its own neighbour.
  CELLGLASS_HD bool is_ever_sure() const { return minus_limit_ + doubt_ < 0; }

  std::uint32_t* arrays() const { return rounded_; }

 private:
  Vector3<std::uint32_t> steps_;            ///< of a byte, in all 2^32 ticks of each axis
  std::uint64_t xy_ = 0, xz_ = 0, yz_ = 0;  ///< that a tilted edge adds along an earlier axis; they wrap if negative
  std::int32_t minus_limit_ = 0;            ///< on the squared distance, in steps
  std::int32_t doubt_ = 0;                  ///< how far under the limit that must be, to be sure
  float least_steps_ = 0;                   ///< in a unit of length; zero if it can never be sure
  std::uint32_t* rounded_ = nullptr;
};

}  // namespace cellglass
