// One launch of a kernel, as the interpreter and the GPU both take it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "engine/lab/finding.hpp"

namespace cellglass::lab {

/// An array in global memory. Like one from cudaMalloc, it starts at a multiple of 256 bytes.
struct HostArray {
  std::string name;  ///< in messages
  std::size_t element_bytes = 4;
  std::vector<std::byte> bytes;
  /// For each byte, whether it holds a value; empty if all do. The interpreter updates it, and a GPU leaves it alone.
  std::vector<bool> initialised;
};

struct CallArgument {
  HostArray* array = nullptr;    ///< passed as a pointer to its start. It must outlive the call
  std::vector<std::byte> value;  ///< if there is no array: a number or a struct, as the kernel lays it out

  template <class T>
  static CallArgument of(const T& value) {
    const auto* bytes = reinterpret_cast<const std::byte*>(&value);
    return {nullptr, {bytes, bytes + sizeof value}};
  }
};

struct KernelCall {
  std::string entry;  ///< as the PTX names it
  Dim3 grid{1, 1, 1}, block{1, 1, 1};
  std::size_t shared_bytes = 0;  ///< dynamic
  std::vector<CallArgument> arguments;
};

/// Throws InputError for a grid, a block or an amount of shared memory that CUDA would refuse.
void check_launch_shape(const KernelCall& call);

}  // namespace cellglass::lab
