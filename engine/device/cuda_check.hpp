// What code that calls CUDA directly needs from the CUDA back end.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "engine/core/errors.hpp"

namespace cellglass {

inline void check_cuda(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // so that the next launch is not blamed for it
  throw DeviceError(std::string("CUDA failed in '") + doing + "': " + cudaGetErrorString(status));
}

/// Divides the multiprocessor's store between a kernel's shared memory and the L1 cache, as shared_memory.hpp says.
void leave_room_for_cache(const void* kernel);

}  // namespace cellglass
