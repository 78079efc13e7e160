// Turns one case of an exercise into arrays and launches.
#pragma once

#include "engine/lab/compiler.hpp"
#include "engine/lab/exercises/values.hpp"

namespace cellglass::lab {

struct CaseSetUp {
  std::string name;
  ExerciseCase::Use use = ExerciseCase::Use::test;
  CaseValues values;               ///< of each variable, before the first launch
  std::vector<KernelCall> shapes;  ///< of each launch, without its entry or arguments

  std::size_t bytes() const;
  /// That its formulas may take, in setting it up or in checking one answer.
  std::uint64_t most_steps() const { return use == ExerciseCase::Use::full_size ? 2'000'000'000 : 50'000'000; }
};

/// The same every time. Throws InputError if a formula or a file does not give what is needed.
/// A variable takes the value in `given` that has its name, if there is one.
CaseSetUp set_up_case(const Exercise& exercise, const ExerciseCase& one, CaseValues given = {});

/// With the kernel templates that the exercise launches.
CompileOptions compile_options_for(const Exercise& exercise);

/// Its findings are the compiler's or, if that has none, signature_findings().
CompiledFile compile_for(const Exercise& exercise, std::string_view source, const CompileOptions& options);

/// A compile error for each kernel that is missing, or whose parameters are not the exercise's.
std::vector<Finding> signature_findings(const Exercise& exercise, const CompiledFile& file, std::string_view source);

/// The launches, bound to the arrays of `values`. The file must have no signature findings.
std::vector<KernelCall> calls_of(const Exercise& exercise, const CaseSetUp& set_up, const CompiledFile& file,
                                 CaseValues& values);

}  // namespace cellglass::lab
