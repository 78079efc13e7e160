// CUB's two-call convention, with the temporary storage borrowed from the workspace.
#pragma once

#include "engine/device/cuda_check.hpp"
#include "engine/device/workspace.hpp"

namespace cellglass {

/// `algorithm(storage, bytes)` is called once to ask for its size and once to run.
template <class Algorithm>
void call_cub(Workspace& workspace, const char* label, Algorithm algorithm) {
  std::size_t bytes = 0;
  check_cuda(algorithm(nullptr, bytes), label);
  const auto storage = workspace.borrow<std::byte>(label, bytes);
  check_cuda(algorithm(storage.data(), bytes), label);
}

}  // namespace cellglass
