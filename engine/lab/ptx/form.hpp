// An arithmetic instruction while it is decoded. Each family of instructions takes the modifiers that it knows.
#pragma once

#include "engine/lab/ptx/lanewise.hpp"
#include "engine/lab/ptx/types.hpp"

namespace cellglass::lab::ptx::detail {

struct Form {
  /// Puts the last operands in `inputs`, and the first, or its parts, in `outputs`.
  explicit Form(const Instruction& instruction);

  bool take(std::string_view modifier);
  /// Its place among them.
  std::optional<std::uint32_t> take_one_of(std::initializer_list<std::string_view> choices);
  /// Sets `mode` for inputs of one type and a result of another.
  void set_types(Type source, Type result);
  /// Nothing if a modifier is left, or the operands do not suit the loop.
  std::optional<Arithmetic> finish(Loop loop);

  std::string_view opcode;
  std::vector<std::string_view> modifiers;
  std::vector<Type> types;
  Type type;  ///< of the inputs: the last of `types`, unless a family says otherwise
  Mode mode;
  std::vector<Operand> outputs, inputs;
  std::optional<Type> later_type;  ///< of the inputs after the second, if it differs
  std::size_t outputs_written = 1;
  bool selects = false;
};

/// Each gives an empty loop for an instruction that is not its own.
Loop decode_move(Form& form);
Loop decode_comparison(Form& form);
Loop decode_conversion(Form& form);
Loop decode_integer(Form& form);
Loop decode_bitwise(Form& form);
Loop decode_float(Form& form);

}  // namespace cellglass::lab::ptx::detail
