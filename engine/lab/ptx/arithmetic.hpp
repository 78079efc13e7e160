// The instructions that only compute: each lane's results depend on that lane's registers alone.
#pragma once

#include <array>

#include "engine/lab/ptx/module.hpp"

namespace cellglass::lab::ptx {

/// One register across a warp. Only as many low bits count as the type that reads it has. A result is sign-extended
/// to 64 bits if its type is signed, and otherwise zero-extended. A predicate is 0 or 1.
using Lanes = std::array<std::uint64_t, 32>;

struct Arithmetic {
  static constexpr std::size_t most_inputs = 5, most_outputs = 5;
  /// It must leave alone the lanes that are not in `mask`. An output may be one of the inputs.
  using Run = void (*)(Lanes* const* outputs, const Lanes* const* inputs, std::uint32_t mask, std::uint32_t mode);

  Run run = nullptr;
  std::uint32_t mode = 0;  ///< whatever `run` needs to know of the modifiers
  /// Registers, sinks, or the special register "%carry".
  std::vector<Operand> outputs;
  /// Registers that are not negated, "%carry" or another special register, addresses of variables or functions, or
  /// integers. An immediate of any type is given as the integer with its bits.
  std::vector<Operand> inputs;
  /// Its result is inputs[0] where inputs[2] is true, and inputs[1] elsewhere, so the other may hold anything.
  bool selects = false;
};

/// Nothing unless it knows the opcode, every modifier and the form of the operands.
std::optional<Arithmetic> decode_arithmetic(const Instruction& instruction);

/// Whether it is an operation of `atom`, `red` or `redux`, such as "add" and "f32", and if so the new value. `c` is
/// only for "cas".
using Combine = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c);
Combine decode_combine(std::string_view operation, std::string_view type, bool flushes_subnormals);

}  // namespace cellglass::lab::ptx
