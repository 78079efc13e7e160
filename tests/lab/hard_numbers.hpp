// Bits that are often an edge case, whether they are read as an integer or as a float.
#pragma once

#include <cstdint>
#include <random>

namespace cellglass::lab {

inline std::mt19937_64 repeatable_bits(std::uint64_t seed) { return std::mt19937_64(seed); }

/// `bits` is 16, 32 or 64. The same on every machine.
inline std::uint64_t hard_number(std::mt19937_64& random, int bits) {
  const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
  const int fraction_bits = bits == 64 ? 52 : bits == 32 ? 23 : 10;
  const std::uint64_t infinity = (sign - 1) >> fraction_bits << fraction_bits;
  const std::uint64_t one = infinity >> 1 & infinity;
  const std::uint64_t noise = random();
  const std::uint64_t place = random() % bits;
  const std::uint64_t nudge = random() % 3 - 1;
  const std::uint64_t moderate = one + ((place - 4) << fraction_bits);
  const std::uint64_t fraction = noise & ((std::uint64_t{1} << fraction_bits) - 1);
  const std::uint64_t short_fraction = fraction >> (noise >> 58) % fraction_bits << (noise >> 58) % fraction_bits;
  const std::uint64_t choices[] = {noise,
                                   noise >> place,
                                   noise % 70,
                                   nudge,
                                   (std::uint64_t{1} << place) + nudge,
                                   infinity + nudge,
                                   one + nudge,
                                   moderate + nudge,
                                   moderate | fraction,
                                   moderate | short_fraction};
  const std::uint64_t choice = choices[random() % std::size(choices)];
  const std::uint64_t twisted[] = {choice, choice, choice ^ sign, 0 - choice};
  return twisted[random() % 4] & (sign | (sign - 1));
}

}  // namespace cellglass::lab
