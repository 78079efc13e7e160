// The names and types of kernels and their parameters. PTX has only sizes and mangled names, so the source gives the
// rest.
#pragma once

#include "engine/lab/compiler.hpp"

namespace cellglass::lab {

/// Empty if the name is not a mangled one.
std::string demangled(const std::string& name);

/// One for each kernel that the module defines. An `extern "C"` kernel has its types as the source spells them.
std::vector<KernelSignature> signatures_of(const ptx::Module& module, std::string_view source);

/// `list` is demangled, such as "float const*, int". It is ignored unless it has a type for each parameter.
void set_parameter_types(KernelSignature& kernel, std::string_view list);

}  // namespace cellglass::lab
