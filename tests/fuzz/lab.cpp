#include "tests/fuzz/lab.hpp"

#include <algorithm>
#include <ranges>

#include "engine/lab/exercises/cases.hpp"
#include "engine/lab/exercises/reader.hpp"
#include "engine/lab/interpreter.hpp"

namespace cellglass::lab {
namespace {

void check_indices(const ptx::Module& module, const ptx::Function& function, const ptx::Operand& operand) {
  std::size_t count = function.instructions.size() + 1;
  if (operand.kind == ptx::Operand::Kind::reg) count = function.registers;
  if (operand.kind == ptx::Operand::Kind::variable) count = module.variables.size();
  if (operand.kind == ptx::Operand::Kind::function) count = module.functions.size();
  if (operand.index >= count) throw std::logic_error("every index is in range");
  for (const ptx::Operand& part : operand.parts) check_indices(module, function, part);
}

/// Parameters of 8 bytes are given the array, and others a small number.
KernelCall call_for(const ptx::Module& module, const ptx::Function& kernel, HostArray& array) {
  KernelCall call{.entry = kernel.name, .grid = {2, 1, 1}, .block = {20, 2, 1}, .shared_bytes = 64};
  for (const std::uint32_t parameter : kernel.parameters) {
    const std::size_t bytes = std::min<std::size_t>(module.variables[parameter].bytes, 4096);
    CallArgument& argument = call.arguments.emplace_back(bytes == 8 ? &array : nullptr, std::vector<std::byte>(bytes));
    if (bytes > 0) argument.value[0] = std::byte{3};
  }
  return call;
}

/// The interpreter's own limit is 1 GiB, and filling that under the sanitizers takes seconds.
bool is_small(const ptx::Module& module) {
  return std::ranges::all_of(module.variables,
                             [](const ptx::Variable& one) { return one.bytes <= 1 << 12 || one.bytes >= 1 << 30; }) &&
         std::ranges::all_of(module.functions, [](const ptx::Function& one) { return one.registers <= 1 << 10; });
}

}  // namespace

void fuzz_ptx(std::string_view text) {
  const ptx::Module module = ptx::parse_module(text, "kernel.cu");
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Instruction& instruction : function.instructions) {
      if (instruction.guard) check_indices(module, function, *instruction.guard);
      for (const ptx::Operand& operand : instruction.operands) check_indices(module, function, operand);
    }
  }
  if (!is_small(module)) return;
  for (const ptx::Function& kernel :
       module.functions | std::views::filter(&ptx::Function::is_kernel) | std::views::take(4)) {
    HostArray array{.name = "data", .bytes = std::vector<std::byte>(1024)};
    const RunReport report = interpret(module, call_for(module, kernel, array),
                                       {.most_instructions = 1000,
                                        .most_seconds = 1,
                                        .most_output = 256,
                                        .traced_block = Dim3{1, 0, 0},
                                        .most_trace_events = 20});
    if (!report.finished && report.findings.empty()) throw std::logic_error("a run that stops says why");
  }
}

void fuzz_exercise(std::string_view text) {
  const ExerciseFolder folder = [&](const std::string& name) -> std::optional<std::string> {
    if (name == "exercise.toml") return std::string(text);
    return name.ends_with(".cu") ? std::optional("") : std::nullopt;
  };
  const Exercise exercise = read_exercise(folder, "exercise");
  for (const ExerciseCase& one : exercise.cases | std::views::take(3))
    if (one.use == ExerciseCase::Use::test) set_up_case(exercise, one);
}

}  // namespace cellglass::lab
