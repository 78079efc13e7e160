// Starting a CUDA kernel that Hopper and later GPUs may set up while the one before it ends. That saves about a
// microsecond each time. Include it from .cu files.
#pragma once

#include "engine/core/portable.hpp"
#include "engine/device/cuda_check.hpp"

namespace cellglass {

/// Every thread of a kernel that start_kernel() starts must call this before it touches memory.
__device__ __forceinline__ void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

/// Code that was compiled for an older GPU does not wait, whichever GPU runs it. Asking takes as long as a launch.
template <auto kernel>
bool awaits_earlier_kernels() {
  thread_local int asked_of = -1;
  thread_local cudaFuncAttributes compiled{};
  int gpu = 0;
  check_cuda(cudaGetDevice(&gpu), "read GPU properties");
  if (gpu != asked_of) check_cuda(cudaFuncGetAttributes(&compiled, kernel), "read a kernel's properties");
  asked_of = gpu;
  return compiled.ptxVersion >= 90;
}

template <auto kernel, class... Arguments>
void start_kernel(const char* label, Index blocks, Index threads, cudaStream_t stream, const Arguments&... arguments) {
  cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{.gridDim = blocks,
                                  .blockDim = threads,
                                  .stream = stream,
                                  .attrs = &early,
                                  .numAttrs = awaits_earlier_kernels<kernel>() ? 1U : 0U};
  check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...), label);
}

}  // namespace cellglass
