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

/// Makes a GPU this thread's current one, until the end of the scope.
class CurrentGpu {
 public:
  explicit CurrentGpu(int gpu) : before_(gpu), gpu_(gpu) {
    cudaGetDevice(&before_);
    cudaSetDevice(gpu);
  }
  CurrentGpu(const CurrentGpu&) = delete;
  CurrentGpu& operator=(const CurrentGpu&) = delete;
  ~CurrentGpu() {
    if (before_ != gpu_) cudaSetDevice(before_);
  }

 private:
  int before_, gpu_;
};

/// Divides the multiprocessor's store between a kernel's shared memory and the L1 cache, as shared_memory.hpp says.
void leave_room_for_cache(const void* kernel, int blocks = 4);

}  // namespace cellglass
