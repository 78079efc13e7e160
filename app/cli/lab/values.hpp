// What follows each --arg, turned into what the kernel's parameter takes.
#pragma once

#include "engine/lab/call.hpp"
#include "engine/lab/compiler.hpp"
#include "engine/lab/npy.hpp"

namespace cellglass {

struct KernelValue {
  std::optional<lab::HostArray> array;  ///< for a pointer that is not null
  lab::NpyType type;                    ///< of the array
  std::vector<std::size_t> shape;
  std::vector<std::byte> bytes;  ///< if there is no array
  std::string warning;
};

/// One for each parameter. The source tells the sizes of its structs. Throws InputError, naming the parameter.
std::vector<KernelValue> kernel_values(const lab::KernelSignature& kernel, std::span<const std::string> texts,
                                       std::string_view source);

/// It points into the values.
std::vector<lab::CallArgument> call_arguments(std::span<KernelValue> values);

}  // namespace cellglass
