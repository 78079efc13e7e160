#include "engine/lab/interpreter/program.hpp"

#include <algorithm>
#include <format>

#include "engine/lab/interpreter/decoder.hpp"

namespace cellglass::lab::detail {
namespace {

constexpr std::size_t most_unsupported = 8;

bool lives_on_stack(const ptx::Module& module, const ptx::Variable& variable) {
  const bool is_of_kernel = variable.function && module.functions[*variable.function].is_kernel;
  const auto place = static_cast<std::uint32_t>(&variable - module.variables.data());
  if (variable.space == ptx::StateSpace::parameter)
    return !is_of_kernel || std::ranges::count(module.functions[*variable.function].parameters, place) == 0;
  return variable.space == ptx::StateSpace::local;
}

/// Returns the size of each function's frame.
std::vector<std::size_t> place_variables(Program& program) {
  const ptx::Module& module = *program.module;
  std::vector<std::size_t> frames(module.functions.size());
  for (std::uint32_t k = 0; k < module.variables.size(); ++k) {
    const ptx::Variable& variable = module.variables[k];
    const bool on_stack = variable.function && lives_on_stack(module, variable);
    program.addresses.push_back(start_of_window(k) | (on_stack ? stack_tag : 0));
    program.stack_offsets.push_back(on_stack ? frames[*variable.function] : 0);
    if (on_stack) frames[*variable.function] += std::min(variable.bytes, std::size_t{1} << 32);
  }
  program.is_used.resize(module.variables.size());
  return frames;
}

std::vector<std::uint32_t> successors_of(const Operation& operation, std::uint32_t next) {
  using enum Operation::Kind;
  std::vector<std::uint32_t> all = operation.targets;
  if (operation.kind == branch) all.push_back(operation.target);
  const bool goes_elsewhere = operation.kind == branch || operation.kind == branch_by_index ||
                              operation.kind == leave || operation.kind == exit || operation.kind == trap;
  if (!goes_elsewhere || operation.is_guarded) all.push_back(next);
  return all;
}

void refuse(Program& program, int line, std::string_view what) {
  const std::string message = std::format("The interpreter cannot run {}.", what);
  if (program.unsupported.size() < most_unsupported &&
      std::ranges::count(program.unsupported, message, &Finding::message) == 0)
    program.unsupported.push_back({.kind = Finding::Kind::unsupported, .line = line, .message = message});
}

void add_function(Program& program, Decoder& decoder, std::uint32_t function) {
  std::vector<Operation> operations;
  for (const ptx::Instruction& instruction : program.module->functions[function].instructions) {
    try {
      operations.push_back(decoder.decode(instruction, function));
    } catch (const Unsupported& what) {
      refuse(program, instruction.line,
             *what.what() != 0 ? what.what() : std::format("the PTX instruction '{}'", instruction.name()));
      operations.emplace_back();
    }
  }
  operations.push_back({.kind = Operation::Kind::leave});
  mark_speculative_loads(operations);

  std::vector<std::vector<std::uint32_t>> successors(operations.size());
  for (std::uint32_t k = 0; k < operations.size(); ++k) successors[k] = successors_of(operations[k], k + 1);
  const std::vector<std::uint32_t> order = in_convergent_order(successors);
  const auto start = static_cast<std::uint32_t>(program.operations.size());
  std::vector<std::uint32_t> places(operations.size() + 1, start);
  for (std::uint32_t k = 0; k < order.size(); ++k) places[order[k]] = start + k;
  for (const std::uint32_t k : order) {
    Operation& operation = program.operations.emplace_back(std::move(operations[k]));
    operation.next = places[k + 1];
    operation.target = places[operation.target];
    for (std::uint32_t& target : operation.targets) target = places[target];
  }
  program.starts[function] = start;
}

}  // namespace

Address Program::address_of(const ptx::Operand& operand) const {
  return operand.kind == ptx::Operand::Kind::function ? function_tag | operand.index
                                                      : addresses[operand.index] + operand.bits;
}

Program decode(const ptx::Module& module, std::uint32_t kernel) {
  Program program{.module = &module,
                  .kernel = kernel,
                  .starts = std::vector(module.functions.size(), Program::unreached),
                  .shared_windows = first_static_window};
  if (module.variables.size() > most_windows / 2) {
    refuse(program, 0, "a file with over 32,768 variables");
    return program;
  }
  const std::vector<std::size_t> frames = place_variables(program);
  Decoder decoder(program);
  decoder.functions = {kernel};
  for (std::size_t k = 0; k < decoder.functions.size(); ++k) {
    const std::uint32_t function = decoder.functions[k];
    add_function(program, decoder, function);
    const std::size_t level = k == 0 ? 0 : 1;
    program.stack_bytes[level] = std::max(program.stack_bytes[level], frames[function]);
    program.registers[level] = std::max<std::size_t>(program.registers[level], module.functions[function].registers);
  }
  return program;
}

}  // namespace cellglass::lab::detail
