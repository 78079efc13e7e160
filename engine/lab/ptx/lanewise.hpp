// Turns what an instruction does in one lane into a loop over a warp. The rule for a lane is a function of a Mode and
// of its inputs' bits, which must be defined for every input.
#pragma once

#include <bit>
#include <cfenv>
#include <utility>

#include "engine/lab/ptx/arithmetic.hpp"

namespace cellglass::lab::ptx::detail {

using Bits = std::uint64_t;

/// The helpers here have no branches, since one would stop the compiler from using vector instructions.
constexpr Bits all_if(bool condition) { return 0 - Bits{condition}; }
constexpr Bits low_bits(Bits count) { return ((Bits{1} << (count & 63)) - 1) | all_if(count >= 64); }

constexpr Bits extend(Bits value, Bits bits, bool is_signed) {
  const Bits mask = low_bits(bits);
  const Bits sign = (mask ^ (mask >> 1)) & all_if(is_signed);
  return ((value & mask) ^ sign) - sign;
}

enum Rounding : std::uint8_t { to_nearest, towards_zero, downwards, upwards };

/// An instruction's types and modifiers. Holding the widths here lets one loop serve every integer type.
struct Mode {
  std::uint32_t bits : 7 = 0, is_signed : 1 = 0, is_brain : 1 = 0;
  std::uint32_t result_bits : 7 = 0, result_is_signed : 1 = 0, result_is_brain : 1 = 0;
  std::uint32_t rounding : 2 = to_nearest, flushes : 1 = 0, saturates : 1 = 0, rectifies : 1 = 0;
  std::uint32_t option : 9 = 0;  ///< whatever else the rule needs

  constexpr Bits in(Bits value) const { return extend(value, bits, is_signed); }
  constexpr Bits out(Bits value) const { return extend(value, result_bits, result_is_signed); }
  /// The input, shifted so that signed comparison puts it in order whatever its type.
  constexpr std::int64_t ordered(Bits value) const {
    return static_cast<std::int64_t>(in(value) ^ (Bits{is_signed == 0} << 63));
  }
};

/// For a rule with a second output, which is a predicate or a carry.
struct WithFlag {
  Bits value;
  bool flag;
};

template <class Rule, class... Inputs>
constexpr std::size_t count_inputs() {
  if constexpr (std::is_invocable_v<Rule, Mode, Inputs...>) {
    return sizeof...(Inputs);
  } else {
    return count_inputs<Rule, Inputs..., Bits>();
  }
}

template <auto rule, std::size_t... k>
auto apply_in_lane(const Mode& mode, const Lanes* const* inputs, int lane, std::index_sequence<k...>) {
  return rule(mode, (*inputs[k])[lane]...);
}

template <auto rule>
void run_each_lane(Lanes* const* outputs, const Lanes* const* inputs, std::uint32_t mask, std::uint32_t mode_bits) {
  const auto mode = std::bit_cast<Mode>(mode_bits);
  for (; mask != 0; mask &= mask - 1) {
    const int lane = std::countr_zero(mask);
    const auto result =
        apply_in_lane<rule>(mode, inputs, lane, std::make_index_sequence<count_inputs<decltype(rule)>()>());
    if constexpr (std::is_same_v<decltype(result), const WithFlag>) {
      (*outputs[0])[lane] = mode.out(result.value);
      (*outputs[1])[lane] = result.flag;
    } else {
      (*outputs[0])[lane] = mode.out(result);
    }
  }
}

#ifdef __x86_64__
#define CELLGLASS_VECTOR_LOOP [[gnu::flatten, gnu::target("avx2,fma,bmi2")]]
inline bool has_vector_loops() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}
#else
#define CELLGLASS_VECTOR_LOOP [[gnu::flatten]]
inline bool has_vector_loops() { return true; }
#endif

/// Computes all the lanes at once, and keeps those in the mask.
template <auto rule>
CELLGLASS_VECTOR_LOOP void run_all_lanes(Lanes* const* outputs, const Lanes* const* inputs, std::uint32_t mask,
                                         std::uint32_t mode_bits) {
  const auto mode = std::bit_cast<Mode>(mode_bits);
  Lanes results;
#pragma GCC unroll 1
  for (int lane = 0; lane < 32; ++lane)
    results[lane] =
        mode.out(apply_in_lane<rule>(mode, inputs, lane, std::make_index_sequence<count_inputs<decltype(rule)>()>()));
  Lanes& output = *outputs[0];
  if (mask == ~0U) {
    for (int lane = 0; lane < 32; ++lane) output[lane] = results[lane];
  } else {
    for (Bits lane = 0; lane < 32; ++lane)
      output[lane] ^= (output[lane] ^ results[lane]) & (0 - (Bits{mask} >> lane & 1));
  }
}

/// The processor does the rounding. No arithmetic can move past the calls that set it, since `run` works on memory
/// that they might see.
template <Arithmetic::Run run>
void run_rounded(Lanes* const* outputs, const Lanes* const* inputs, std::uint32_t mask, std::uint32_t mode_bits) {
  constexpr int directions[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const std::uint32_t rounding = std::bit_cast<Mode>(mode_bits).rounding;
  if (rounding != to_nearest) std::fesetround(directions[rounding]);
  run(outputs, inputs, mask, mode_bits);
  if (rounding != to_nearest) std::fesetround(FE_TONEAREST);
}

/// A loop, and the number of inputs that it reads.
struct Loop {
  Arithmetic::Run run = nullptr;
  std::size_t inputs = 0;
};

template <auto rule>
constexpr Loop plain() {
  return {run_each_lane<rule>, count_inputs<decltype(rule)>()};
}

/// For the common instructions, since it takes longer to compile.
template <auto rule>
Loop quick() {
  return {has_vector_loops() ? run_all_lanes<rule> : run_each_lane<rule>, count_inputs<decltype(rule)>()};
}

template <auto rule>
constexpr Loop rounded() {
  return {run_rounded<run_each_lane<rule>>, count_inputs<decltype(rule)>()};
}

}  // namespace cellglass::lab::ptx::detail
