// Every instruction that is not arithmetic. One with a modifier that is not understood is refused.
#include "engine/lab/interpreter/decoder.hpp"

#include <algorithm>

namespace cellglass::lab::detail {

Operation Decoder::decode(const ptx::Instruction& instruction, std::uint32_t function) {
  instruction_ = &instruction;
  function_ = function;
  modifiers_.assign(instruction.modifiers.begin(), instruction.modifiers.end());
  operation_ = {.line = instruction.line, .source = &instruction};
  if (instruction.guard) {
    operation_.is_guarded = true;
    operation_.guard_is_negated = instruction.guard->negated;
    operation_.guard = slot_of(*instruction.guard);
  }
  if (decode_address() || decode_access() || decode_atomic() || decode_control() || decode_collective() ||
      decode_barrier()) {
    if (!modifiers_.empty()) throw Unsupported();
  } else {
    decode_arithmetic();
  }
  return std::move(operation_);
}

void Decoder::decode_arithmetic() {
  const std::optional<ptx::Arithmetic> arithmetic = ptx::decode_arithmetic(*instruction_);
  if (!arithmetic) throw Unsupported();
  operation_.kind = Operation::Kind::arithmetic;
  operation_.run = arithmetic->run;
  operation_.mode = arithmetic->mode;
  operation_.selects = arithmetic->selects;
  if (instruction_->has("pred") && (instruction_->opcode == "and" || instruction_->opcode == "or"))
    operation_.decided_by = instruction_->opcode == "or";
  for (const ptx::Operand& output : arithmetic->outputs) add_outputs(output);
  for (const ptx::Operand& input : arithmetic->inputs) add_input(input);
  if (operation_.inputs.size() > ptx::Arithmetic::most_inputs ||
      operation_.outputs.size() > ptx::Arithmetic::most_outputs)
    throw Unsupported();
}

bool Decoder::decode_address() {
  const std::string& opcode = instruction_->opcode;
  if (opcode != "cvta" && opcode != "isspacep" && !(opcode == "mov" && is_on_stack(operand(1)))) return false;
  const bool is_from_generic = take("to");
  take_space();
  if (opcode != "isspacep") take_type();
  operation_.kind = opcode == "isspacep"      ? Operation::Kind::test_space
                    : is_on_stack(operand(1)) ? Operation::Kind::stack_address
                                              : Operation::Kind::convert_address;
  if (operation_.space == ptx::StateSpace::shared) operation_.offset = is_from_generic ? 0 - shared_tag : shared_tag;
  add_outputs(operand(0));
  if (operation_.outputs.size() != 1) throw Unsupported();
  operation_.inputs.push_back(slot_of(operand(1)));
  return true;
}

bool Decoder::decode_access() {
  const std::string& opcode = instruction_->opcode;
  if (opcode != "ld" && opcode != "ldu" && opcode != "st") return false;
  take_type();
  take_space();
  take_ordering();
  constexpr std::uint8_t elements[] = {2, 4, 1};
  operation_.elements = elements[take_one_of({"v2", "v4"})];
  // Cache hints change no result. A load or store that passes the L1 cache by is as good as a volatile one.
  operation_.is_strong |= take_one_of({"cv", "wt"}) < 2;
  std::erase_if(modifiers_, [](std::string_view hint) {
    return hint == "nc" || hint == "ca" || hint == "cg" || hint == "cs" || hint == "lu" || hint == "wb" ||
           hint.starts_with("L1::") || hint.starts_with("L2::");
  });
  if (opcode == "st") {
    operation_.kind = Operation::Kind::store;
    add_address(operand(0));
    const bool is_vector = operand(1).kind == ptx::Operand::Kind::vector;
    for (const ptx::Operand& value : is_vector ? std::span(operand(1).parts) : std::span(&operand(1), 1))
      add_input(value);
  } else {
    operation_.kind = Operation::Kind::load;
    add_outputs(operand(0));
    add_address(operand(1));
  }
  if (operation_.inputs.size() + operation_.outputs.size() != operation_.elements + 1U) throw Unsupported();
  return true;
}

bool Decoder::decode_atomic() {
  const std::string& opcode = instruction_->opcode;
  if (opcode == "membar" || opcode == "fence") {
    operation_.kind = Operation::Kind::fence;
    take_ordering();
    return true;
  }
  if (opcode != "atom" && opcode != "red") return false;
  operation_.kind = Operation::Kind::atomic;
  const std::string_view type = take_type();
  take_space();
  take_ordering();
  take("noftz");
  take("L2::cache_hint");
  if (modifiers_.size() != 1) throw Unsupported();
  const std::string_view action = modifiers_.front();
  modifiers_.clear();
  operation_.is_strong = true;
  operation_.replaces = action == "exch";
  operation_.compares = action == "cas";
  operation_.combine = ptx::decode_combine(action, type, type == "f32" && operation_.space != ptx::StateSpace::shared);
  const std::size_t address = opcode == "atom" ? 1 : 0;
  add_outputs(address == 1 ? operand(0) : ptx::Operand());
  add_address(operand(address));
  add_input(operand(address + 1));
  add_input(operand(address + (operation_.compares ? 2 : 1)));
  if (operation_.combine == nullptr || operation_.outputs.size() != 1) throw Unsupported();
  return true;
}

bool Decoder::decode_control() {
  using enum Operation::Kind;
  const std::string& opcode = instruction_->opcode;
  const auto label = [&](const ptx::Operand& operand) {
    if (operand.kind != ptx::Operand::Kind::label) throw Unsupported();
    return operand.index;
  };
  if (opcode == "bra") {
    operation_.kind = branch;
    operation_.target = label(operand(0));
  } else if (opcode == "brx" && take("idx")) {
    operation_.kind = branch_by_index;
    add_input(operand(0));
    for (const ptx::Operand& target : operand(1).parts) operation_.targets.push_back(label(target));
    if (operation_.targets.empty()) throw Unsupported();
  } else if (opcode == "call") {
    decode_call();
  } else if (opcode == "ret" || opcode == "exit" || opcode == "trap") {
    operation_.kind = opcode == "ret" ? leave : opcode == "exit" ? exit : trap;
  } else if (opcode == "prefetch" || opcode == "prefetchu" || opcode == "nanosleep") {
    modifiers_.clear();  // these change only how long things take
  } else {
    return false;
  }
  take("uni");
  return true;
}

void Decoder::decode_call() {
  const auto variables = [&](const ptx::Operand& list) {
    std::vector<std::uint32_t> all;
    for (const ptx::Operand& part : list.parts) {
      if (!is_on_stack(part)) throw Unsupported();
      slot_of(part);
      all.push_back(part.index);
    }
    return all;
  };
  const std::size_t callee = operand(0).kind == ptx::Operand::Kind::list ? 1 : 0;
  if (callee == 1) operation_.results = variables(operand(0));
  if (instruction_->operands.size() > callee + 1) operation_.arguments = variables(operand(callee + 1));
  const ptx::Function* named = operand(callee).kind == ptx::Operand::Kind::function
                                   ? &program_.module->functions[operand(callee).index]
                                   : nullptr;
  const auto is_built_in = [&](std::string_view name, std::size_t arguments) {
    return named != nullptr && !named->is_defined && named->name == name && operation_.arguments.size() == arguments;
  };
  if (is_built_in("vprintf", 2)) {
    operation_.kind = Operation::Kind::print;
  } else if (is_built_in("__assertfail", 5)) {
    operation_.kind = Operation::Kind::fail_assertion;
  } else {
    operation_.kind = Operation::Kind::call;
    add_input(operand(callee));
  }
}

bool Decoder::decode_collective() {
  using enum Operation::Collective;
  const std::string& opcode = instruction_->opcode;
  const auto choose = [&](Operation::Collective first, std::initializer_list<std::string_view> names) {
    const std::size_t place = take_one_of(names);
    if (place == names.size()) throw Unsupported();
    operation_.collective = static_cast<Operation::Collective>(static_cast<std::size_t>(first) + place);
  };
  std::size_t inputs = 2;
  if (opcode == "activemask") {
    take_type();
    inputs = 0;
  } else if (opcode == "shfl") {
    take_type();
    choose(shuffle_up, {"up", "down", "bfly", "idx"});
    inputs = 4;
  } else if (opcode == "vote") {
    take_one_of({"pred", "b32"});
    choose(all, {"all", "any", "uni", "ballot"});
  } else if (opcode == "match") {
    take_type();
    choose(match_any, {"any", "all"});
  } else if (opcode == "redux" && modifiers_.size() == 3) {
    const std::string_view type = take_type();
    operation_.collective = reduce;
    operation_.combine = ptx::decode_combine(modifiers_.back(), type, false);
    modifiers_.pop_back();
    if (operation_.combine == nullptr) throw Unsupported();
  } else if (opcode == "bar" && take("warp")) {
    inputs = 1;
  } else {
    return false;
  }
  if (inputs > 0 && !take("sync")) throw Unsupported();
  operation_.kind = inputs == 0 ? Operation::Kind::active_mask : Operation::Kind::collective;
  const std::size_t first = opcode == "bar" ? 0 : 1;
  if (first == 1) add_outputs(operand(0));
  if (first == 1 && operation_.outputs.empty()) throw Unsupported();
  for (std::size_t k = 0; k < inputs; ++k) add_input(operand(first + k));
  return true;
}

bool Decoder::decode_barrier() {
  using enum Operation::Barrier;
  if (instruction_->opcode != "bar" && instruction_->opcode != "barrier") return false;
  operation_.kind = Operation::Kind::barrier;
  take("cta");
  take("aligned");
  const bool reduces = take("red");
  const std::size_t action = take_one_of({"sync", "arrive", "popc", "and", "or"});
  if (action > static_cast<std::size_t>(any) || reduces != (action >= static_cast<std::size_t>(count)))
    throw Unsupported();
  operation_.barrier = static_cast<Operation::Barrier>(action);
  const std::size_t first = reduces ? 1 : 0;
  const bool is_counted = instruction_->operands.size() == (reduces ? 4 : 2);
  add_input(operand(first));
  operation_.inputs.push_back(is_counted ? slot_of(operand(first + 1)) : constant(0));
  if (!reduces) return true;
  take_one_of({"pred", "u32"});
  add_outputs(operand(0));
  add_input(instruction_->operands.back());
  if (operation_.outputs.size() != 1) throw Unsupported();
  return true;
}

}  // namespace cellglass::lab::detail
