// The modifiers and operands of an instruction.
#include <algorithm>
#include <bit>
#include <format>

#include "engine/lab/interpreter/decoder.hpp"
#include "engine/lab/interpreter/names.hpp"

namespace cellglass::lab::detail {

using OperandKind = ptx::Operand::Kind;

bool Decoder::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::size_t Decoder::take_one_of(std::initializer_list<std::string_view> modifiers) {
  return std::ranges::find_if(modifiers, [&](std::string_view modifier) { return take(modifier); }) - modifiers.begin();
}

void Decoder::take_space() {
  using enum ptx::StateSpace;
  constexpr ptx::StateSpace spaces[] = {global, shared, shared, local, constant, parameter, generic};
  operation_.space = spaces[take_one_of({"global", "shared", "shared::cta", "local", "const", "param"})];
}

std::string_view Decoder::take_type() {
  if (modifiers_.empty()) throw Unsupported();
  const std::string_view type = modifiers_.back();
  modifiers_.pop_back();
  const std::string_view bits = type.substr(std::min(type.find_first_of("123468"), type.size()));
  const std::string_view family = type.substr(0, type.size() - bits.size());
  operation_.width = bits == "8" ? 1 : bits == "16" ? 2 : bits == "32" || bits == "16x2" ? 4 : bits == "64" ? 8 : 0;
  if (operation_.width == 0 || (family != "b" && family != "u" && family != "s" && family != "f" && family != "bf"))
    throw Unsupported();
  operation_.is_signed = family == "s";
  return type;
}

void Decoder::take_ordering() {
  const std::size_t ordering = take_one_of({"release", "acq_rel", "sc", "relaxed", "acquire"});
  operation_.releases = ordering < 3;
  operation_.is_volatile = take("volatile");
  operation_.is_strong = ordering < 5 || operation_.is_volatile;
  operation_.is_block_scope = take_one_of({"cta", "gpu", "gl", "sys"}) == 0;
  take("weak");
}

const ptx::Operand& Decoder::operand(std::size_t place) const {
  if (place >= instruction_->operands.size()) throw Unsupported();
  return instruction_->operands[place];
}

void Decoder::use(const ptx::Operand& variable_or_function) {
  for (std::vector<const ptx::Operand*> waiting{&variable_or_function}; !waiting.empty();) {
    const ptx::Operand& operand = *waiting.back();
    waiting.pop_back();
    use_one(operand, waiting);
  }
}

void Decoder::use_one(const ptx::Operand& operand, std::vector<const ptx::Operand*>& pointed_to) {
  const ptx::Module& module = *program_.module;
  if (operand.kind == OperandKind::function) {
    const ptx::Function& function = module.functions[operand.index];
    if (!function.is_defined || function.is_kernel)
      throw Unsupported(std::format("a call to '{}'", source_name_of(function.name)));
    if (std::ranges::count(functions, operand.index) == 0) functions.push_back(operand.index);
    return;
  }
  if (program_.is_used[operand.index]) return;
  program_.is_used[operand.index] = true;
  const ptx::Variable& variable = module.variables[operand.index];
  if (variable.space == ptx::StateSpace::shared) {
    if (program_.shared_windows == most_shared_windows) throw Unsupported("a kernel with over 1,000 shared variables");
    program_.addresses[operand.index] = start_of_window(
        variable.bytes == 0 ? std::uint32_t{dynamic_window} : program_.shared_windows++, shared_window_bits);
  }
  for (const ptx::Variable::Relocation& relocation : variable.relocations) pointed_to.push_back(&relocation.target);
}

Slot Decoder::constant(std::uint64_t bits) {
  const auto [entry, is_new] = constants_.try_emplace(bits, program_.constants.size());
  if (is_new) program_.constants.emplace_back().lanes.fill(bits);
  return {Slot::constants, entry->second};
}

bool Decoder::is_on_stack(const ptx::Operand& operand) const {
  return operand.kind == OperandKind::variable && detail::is_on_stack(program_.addresses[operand.index]);
}

Slot Decoder::slot_of(const ptx::Operand& operand) {
  switch (operand.kind) {
    case OperandKind::sink: return {Slot::warp, sink_register};
    case OperandKind::reg: return {Slot::frame, operand.index};
    case OperandKind::integer:
    case OperandKind::f32: return constant(operand.bits);
    case OperandKind::f64:
      return constant(operation_.width == 4
                          ? std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(operand.bits)))
                          : operand.bits);
    case OperandKind::variable:
    case OperandKind::function:
      if (is_on_stack(operand) && program_.module->variables[operand.index].function != function_) throw Unsupported();
      use(operand);
      return constant(program_.address_of(operand));
    case OperandKind::special: {
      if (operand.name == "%carry") return {Slot::warp, carry_register};
      if (!is_known_special(operand.name)) throw Unsupported(std::format("the special register '{}'", operand.name));
      auto found = std::ranges::find(program_.specials, operand.name);
      if (found == program_.specials.end()) found = program_.specials.insert(found, operand.name);
      return {Slot::warp, static_cast<std::uint32_t>(first_special_register + (found - program_.specials.begin()))};
    }
    default: throw Unsupported();
  }
}

void Decoder::add_input(const ptx::Operand& operand) {
  if (is_on_stack(operand)) throw Unsupported();
  operation_.negates |= operand.negated;
  operation_.inputs.push_back(slot_of(operand));
}

void Decoder::add_outputs(const ptx::Operand& operand) {
  const bool is_several = operand.kind == OperandKind::vector || operand.kind == OperandKind::pair;
  for (const ptx::Operand& part : is_several ? std::span(operand.parts) : std::span(&operand, 1)) {
    if (part.kind != OperandKind::reg && part.kind != OperandKind::sink && part.name != "%carry") throw Unsupported();
    operation_.outputs.push_back(slot_of(part));
  }
}

void Decoder::add_address(const ptx::Operand& operand) {
  if (operand.kind != OperandKind::address || operand.parts.size() != 1) throw Unsupported();
  const ptx::Operand& base = operand.parts.front();
  if (base.kind == OperandKind::variable && program_.module->variables[base.index].space == ptx::StateSpace::shared)
    operation_.space = ptx::StateSpace::shared;
  operation_.inputs.push_back(slot_of(base));
  operation_.offset = operand.bits;
}

}  // namespace cellglass::lab::detail
