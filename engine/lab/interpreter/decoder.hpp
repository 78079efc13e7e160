// From one instruction to one operation.
#pragma once

#include <map>
#include <stdexcept>

#include "engine/lab/interpreter/program.hpp"

namespace cellglass::lab::detail {

/// What cannot be interpreted. With no message, it is the instruction itself.
struct Unsupported : std::runtime_error {
  explicit Unsupported(const std::string& what = "") : std::runtime_error(what) {}
};

class Decoder {
 public:
  explicit Decoder(Program& program) : program_(program) {}

  /// Throws Unsupported. Targets are still places among the function's instructions.
  Operation decode(const ptx::Instruction& instruction, std::uint32_t function);
  /// Notes that the program needs a function or a variable, and gives the variable an address.
  void use(const ptx::Operand& variable_or_function);

  std::vector<std::uint32_t> functions;  ///< that are needed, in the order that they were met

 private:
  /// Whether the instruction has this modifier, which then counts as understood.
  bool take(std::string_view modifier);
  /// The place in the list of the one that it has, or the list's size.
  std::size_t take_one_of(std::initializer_list<std::string_view> modifiers);
  void take_space();
  void use_one(const ptx::Operand& operand, std::vector<const ptx::Operand*>& pointed_to);
  std::string_view take_type();
  void take_ordering();
  const ptx::Operand& operand(std::size_t place) const;
  Slot constant(std::uint64_t bits);
  Slot slot_of(const ptx::Operand& operand);
  void add_input(const ptx::Operand& operand);
  void add_outputs(const ptx::Operand& operand);
  void add_address(const ptx::Operand& operand);
  bool is_on_stack(const ptx::Operand& operand) const;

  bool decode_address();
  bool decode_access();
  bool decode_atomic();
  bool decode_control();
  void decode_call();
  bool decode_collective();
  bool decode_barrier();
  void decode_arithmetic();

  Program& program_;
  std::map<std::uint64_t, std::uint32_t> constants_;
  const ptx::Instruction* instruction_ = nullptr;
  std::uint32_t function_ = 0;
  std::vector<std::string_view> modifiers_;  ///< not yet understood
  Operation operation_;
};

}  // namespace cellglass::lab::detail
