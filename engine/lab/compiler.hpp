// From a student's CUDA C++ to PTX, by NVRTC, in a worker process that can read no file.
#pragma once

#include <filesystem>

#include "engine/lab/finding.hpp"
#include "engine/lab/ptx/module.hpp"

namespace cellglass::lab {

/// The program that the lab starts for work that might crash or hang.
struct WorkerProgram {
  std::filesystem::path path = "/proc/self/exe";
  std::vector<std::string> arguments{"lab-worker"};  ///< on seeing these, it must return serve_as_worker()
};

/// Does one job from standard input and ends the process. If it was given no job, it returns an exit status.
int serve_as_worker();

struct KernelParameter {
  std::string name;  ///< as in the source, or else "arg0" and so on
  std::string type;  ///< demangled, such as "float const*"
  bool is_pointer = false;
  std::size_t bytes = 0;  ///< of the parameter itself
};

struct KernelSignature {
  std::string name;   ///< as in the source, such as "count" or "scan<256>"
  std::string entry;  ///< as in the PTX
  std::vector<KernelParameter> parameters;
};

struct CompileOptions {
  std::vector<std::string> instantiate;  ///< kernel templates with their arguments, such as "scan<256>"
  int architecture = 80;
  double most_seconds = 20;  ///< for each pass of the compiler; most files take one, and none more than four
  std::size_t most_source = 1 << 20, most_memory = 1 << 30;  ///< in bytes
  std::size_t most_output = 16 << 20;                        ///< bytes of PTX and messages
  WorkerProgram worker;
};

struct CompiledFile {
  std::vector<Finding> findings;  ///< if there are any, the rest is empty
  std::string warnings;
  std::string ptx;
  ptx::Module module;
  std::vector<KernelSignature> kernels;

  /// By its name or its entry. Throws InputError, listing the kernels, if there is none or several.
  const KernelSignature& kernel(std::string_view name) const;
};

/// Whatever is wrong with the text is a finding. Throws Error, with a remedy, only if NVRTC cannot be had.
/// Calls may run on several threads at once.
CompiledFile compile(std::string_view source, const CompileOptions& options = {});

}  // namespace cellglass::lab
