// Turns a CUDA status into an exception.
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

}  // namespace cellglass
