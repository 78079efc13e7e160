#include "engine/lab/exercises/cases.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/lab/compile/source.hpp"

namespace cellglass::lab {
namespace {

void generate_value(CaseValue& value, const Formula& formula, FormulaEvaluator& evaluator, std::uint64_t seed,
                    std::size_t variable) {
  for (std::size_t k = 0; k < value.size(); ++k) {
    evaluator.draw_from(Random(seed, static_cast<ParticleId>(k), variable));
    for (int c = 0; c < value.type.components; ++c)
      value.set(k, c, evaluator.evaluate(formula, formula.terms.size() > 1 ? c : 0, k));
  }
  value.array.initialised.clear();
}

/// A side of 0 counts as 1, so that the kernel still meets an empty input.
Dim3 sides_of(const Formula& formula, FormulaEvaluator& evaluator) {
  const auto side = [&](std::size_t k) {
    const std::size_t count = k < formula.terms.size() ? evaluator.count(formula, INT32_MAX, k) : 1;
    return std::max(static_cast<std::uint32_t>(count), 1U);
  };
  return {side(0), side(1), side(2)};
}

/// Without qualifiers or spaces, and with one spelling for each type.
std::string plain_type(std::string type) {
  for (const std::string_view word : {"const", "volatile", "__restrict__", "__restrict", "restrict", " "}) {
    for (std::size_t at = type.find(word); at != std::string::npos; at = type.find(word)) type.erase(at, word.size());
  }
  return type.starts_with("unsignedlonglong") ? type.erase(8, 4) : type;
}

std::string declared_type(const ExerciseVariable& variable) {
  if (!variable.size) return std::string(variable.type.name);
  return std::format("{}{}*", variable.role == ExerciseVariable::Role::input ? "const " : "", variable.type.name);
}

/// Why the kernel cannot take the launch's arguments; empty if it can.
std::string mismatch_of(const Exercise& exercise, const ExerciseLaunch& launch, const KernelSignature& kernel) {
  const std::size_t count = launch.arguments.size();
  if (kernel.parameters.size() != count)
    return std::format("{} needs {} parameters, and has {}", launch.kernel, count, kernel.parameters.size());
  std::vector<std::string> wanted, given;
  for (std::size_t k = 0; k < count; ++k) {
    const ExerciseVariable& variable = exercise.variables[launch.arguments[k]];
    const KernelParameter& parameter = kernel.parameters[k];
    const bool suits = parameter.type.empty() ? parameter.bytes == (variable.size ? 8 : variable.type.bytes())
                                              : plain_type(parameter.type) == plain_type(declared_type(variable));
    if (!suits)
      return std::format("Parameter {} of {} should be of type {}", k + 1, launch.kernel, declared_type(variable));
    wanted.push_back(variable.name);
    given.push_back(parameter.name);
  }
  if (given != wanted && std::ranges::is_permutation(given, wanted))
    return std::format("The parameters of {} are in the wrong order", launch.kernel);
  return {};
}

int line_of_kernel(std::string_view source, const std::string& kernel) {
  const std::string code = code_only(normalised_source(source));
  const std::size_t at = code.find(' ' + kernel.substr(0, kernel.find('<')) + '(');
  return at == std::string::npos ? 0 : 1 + static_cast<int>(std::ranges::count(code.substr(0, at), '\n'));
}

}  // namespace

std::size_t CaseSetUp::bytes() const {
  std::size_t total = 0;
  for (const CaseValue& value : values) total += value.array.bytes.size();
  return total;
}

CaseSetUp set_up_case(const Exercise& exercise, const ExerciseCase& one, CaseValues given) {
  CaseSetUp set_up{one.name, one.use};
  const std::size_t most_bytes = one.use == ExerciseCase::Use::full_size ? 256 << 20 : 8 << 20;
  FormulaEvaluator evaluator(set_up.values, set_up.most_steps());
  for (std::size_t k = 0; k < exercise.variables.size(); ++k) {
    const ExerciseVariable& variable = exercise.variables[k];
    const auto name_of = [](const CaseValue& value) { return value.array.name; };
    if (const auto own = std::ranges::find(given, variable.name, name_of); own != given.end()) {
      set_up.values.push_back(std::move(*own));
      continue;
    }
    const std::size_t size = variable.size ? evaluator.count(*variable.size, INT32_MAX) : 1;
    if (set_up.bytes() + size * variable.type.bytes() > most_bytes) {
      throw InputError(std::format("with {}, its arrays are over the limit of {}", variable.name,
                                   as_bytes(static_cast<double>(most_bytes))));
    }
    CaseValue value(variable.name, variable.type, size);
    const ValueSource& source = one.values.contains(k) ? one.values.at(k) : variable.value;
    if (source.formula) generate_value(value, *source.formula, evaluator, exercise.seed, k);
    if (!source.file.empty()) value.restore(exercise.files, source.file);
    set_up.values.push_back(std::move(value));
  }
  for (const ExerciseLaunch& launch : exercise.launches) {
    check_launch_shape(
        set_up.shapes.emplace_back(KernelCall{.grid = sides_of(launch.grid, evaluator),
                                              .block = sides_of(launch.block, evaluator),
                                              .shared_bytes = evaluator.count(launch.shared_bytes, INT32_MAX)}));
  }
  return set_up;
}

std::vector<Finding> signature_findings(const Exercise& exercise, const CompiledFile& file, std::string_view source) {
  std::vector<Finding> findings;
  std::set<std::string> seen;
  for (const ExerciseLaunch& launch : exercise.launches) {
    if (!seen.insert(launch.kernel).second) continue;
    std::string problem;
    try {
      problem = mismatch_of(exercise, launch, file.kernel(launch.kernel));
    } catch (const InputError&) {
      problem = std::format("The file needs exactly one kernel called {}", launch.kernel);
    }
    if (problem.empty()) continue;
    std::vector<std::string> parameters;
    for (const std::size_t argument : launch.arguments) {
      const ExerciseVariable& variable = exercise.variables[argument];
      parameters.push_back(declared_type(variable) + ' ' + variable.name);
    }
    findings.push_back({.kind = Finding::Kind::compile_error,
                        .line = line_of_kernel(source, launch.kernel),
                        .message = std::format("{}. The exercise launches __global__ void {}({}).", problem,
                                               launch.kernel, joined(parameters))});
  }
  return findings;
}

CompileOptions compile_options_for(const Exercise& exercise) {
  CompileOptions options;
  for (const ExerciseLaunch& launch : exercise.launches) {
    if (launch.kernel.ends_with('>') && std::ranges::count(options.instantiate, launch.kernel) == 0)
      options.instantiate.push_back(launch.kernel);
  }
  return options;
}

CompiledFile compile_for(const Exercise& exercise, std::string_view source, const CompileOptions& options) {
  CompiledFile file = compile(source, options);
  if (file.findings.empty()) file.findings = signature_findings(exercise, file, source);
  return file;
}

std::vector<KernelCall> calls_of(const Exercise& exercise, const CaseSetUp& set_up, const CompiledFile& file,
                                 CaseValues& values) {
  std::vector<KernelCall> calls = set_up.shapes;
  for (std::size_t k = 0; k < calls.size(); ++k) {
    calls[k].entry = file.kernel(exercise.launches[k].kernel).entry;
    for (const std::size_t argument : exercise.launches[k].arguments) {
      HostArray& array = values[argument].array;
      calls[k].arguments.push_back(exercise.variables[argument].size ? CallArgument{&array}
                                                                     : CallArgument{nullptr, array.bytes});
    }
  }
  return calls;
}

}  // namespace cellglass::lab
