// Counter-based random numbers: the same seed, particle and step give the same draws on any thread.
#pragma once

#include "engine/core/vector.hpp"

namespace cellglass {

/// The SplitMix64 finaliser (Steele, Lea and Flood, 2014): a bijection in which every bit affects every other.
CELLGLASS_HD constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits += 0x9E3779B97F4A7C15ULL;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
  return bits ^ (bits >> 31);
}

class Random {
 public:
  /// The step for draws made while a scene is set up, which no run reaches.
  static constexpr std::uint64_t before_start = ~std::uint64_t{0};

  CELLGLASS_HD Random(std::uint64_t seed, ParticleId id, std::uint64_t step = before_start)
      : counter_(scramble(scramble(scramble(seed) ^ id) ^ step)) {}

  CELLGLASS_HD std::uint64_t bits() { return scramble(counter_++); }

  /// In [0, 1).
  CELLGLASS_HD float uniform() { return static_cast<float>(bits() >> 40) * 0x1p-24F; }

  /// Mean 0 and variance 1, by the Box-Muller transform.
  CELLGLASS_HD float normal() {
    const float radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(6.2831853F * uniform());
  }

  CELLGLASS_HD Vec3 normal_vector(int dimensions) { return {normal(), normal(), dimensions == 3 ? normal() : 0}; }

 private:
  std::uint64_t counter_;
};

}  // namespace cellglass
