// Hands each instruction to its family, and checks its operands.
#include <algorithm>

#include "engine/lab/ptx/form.hpp"

namespace cellglass::lab::ptx {
namespace detail {

Form::Form(const Instruction& instruction) : opcode(instruction.opcode) {
  for (const std::string& modifier : instruction.modifiers) {
    if (const Type named = type_named(modifier); named.family != Type::Family::none) {
      types.push_back(named);
    } else {
      modifiers.emplace_back(modifier);
    }
  }
  if (types.empty() || instruction.operands.empty()) return;
  set_types(types.back(), types.front());
  const Operand& first = instruction.operands.front();
  const bool is_several = first.kind == (opcode == "mov" ? Operand::Kind::vector : Operand::Kind::pair);
  outputs = is_several ? first.parts : std::vector{first};
  inputs.assign(instruction.operands.begin() + 1, instruction.operands.end());
}

bool Form::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers, modifier);
  if (found == modifiers.end()) return false;
  modifiers.erase(found);
  return true;
}

std::optional<std::uint32_t> Form::take_one_of(std::initializer_list<std::string_view> choices) {
  for (std::uint32_t k = 0; k < choices.size(); ++k)
    if (take(choices.begin()[k])) return k;
  return std::nullopt;
}

void Form::set_types(Type source, Type result) {
  type = source;
  mode.bits = source.bits;
  mode.is_signed = source.is_signed();
  mode.is_brain = source.family == Type::Family::brain_floating;
  mode.result_bits = result.bits;
  mode.result_is_signed = result.is_signed();
  mode.result_is_brain = result.family == Type::Family::brain_floating;
}

std::optional<Arithmetic> Form::finish(Loop loop) {
  using enum Operand::Kind;
  if (loop.run == nullptr || !modifiers.empty() || inputs.size() != loop.inputs || outputs.size() != outputs_written)
    return std::nullopt;
  for (const Operand& output : outputs)
    if (output.negated || (output.kind != reg && output.kind != sink && output.name != "%carry")) return std::nullopt;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    Operand& input = inputs[k];
    if (input.negated) return std::nullopt;
    if (input.kind == integer || input.kind == f32 || input.kind == f64) {
      const std::optional<Bits> bits = bits_of_immediate(input, k >= 2 ? later_type.value_or(type) : type);
      if (!bits) return std::nullopt;
      input = {.kind = integer, .bits = *bits};
    } else if (input.kind != reg && input.kind != special && input.kind != variable && input.kind != function) {
      return std::nullopt;
    }
  }
  return Arithmetic{loop.run, std::bit_cast<std::uint32_t>(mode), std::move(outputs), std::move(inputs), selects};
}

}  // namespace detail

std::optional<Arithmetic> decode_arithmetic(const Instruction& instruction) {
  using namespace detail;
  Form form(instruction);
  const std::string_view opcode = form.opcode;
  const bool has_two_types =
      opcode == "cvt" || opcode == "set" || opcode == "slct" || opcode == "dp2a" || opcode == "dp4a";
  const std::size_t types = opcode.starts_with("vabsdiff") ? 3 : has_two_types ? 2 : 1;
  if (form.types.size() != types || form.outputs.empty() || std::max(form.types.front().bits, form.type.bits) > 64)
    return std::nullopt;
  if (opcode == "mov" || opcode == "selp" || opcode == "slct") return form.finish(decode_move(form));
  if (opcode == "set" || opcode == "setp" || opcode == "testp") return form.finish(decode_comparison(form));
  if (opcode == "cvt") return form.finish(decode_conversion(form));
  if (form.type.is_float()) return form.finish(decode_float(form));
  const Loop bitwise = decode_bitwise(form);
  return form.finish(bitwise.run != nullptr ? bitwise : decode_integer(form));
}

}  // namespace cellglass::lab::ptx
