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

/// Readies a kernel for the current GPU, only once since that takes as long as a launch, and tells whether it awaits
/// earlier kernels. Code that was compiled for an older GPU does not, whichever GPU runs it.
template <auto kernel, int blocks_with_cache>
bool prepare_kernel() {
  thread_local int prepared_for = -1;
  thread_local cudaFuncAttributes compiled{};
  int gpu = 0;
  check_cuda(cudaGetDevice(&gpu), "read GPU properties");
  if (gpu != prepared_for) {
    check_cuda(cudaFuncGetAttributes(&compiled, kernel), "read a kernel's properties");
    if (blocks_with_cache > 0) leave_room_for_cache(reinterpret_cast<const void*>(kernel), max(blocks_with_cache, 4));
    prepared_for = gpu;
  }
  return compiled.ptxVersion >= 90;
}

/// A kernel that needs both shared memory and the L1 cache says how many of its blocks should fit.
template <auto kernel, int blocks_with_cache = 0, class... Arguments>
void start_kernel(const char* label, Index blocks, Index threads, cudaStream_t stream, const Arguments&... arguments) {
  cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{.gridDim = blocks,
                                  .blockDim = threads,
                                  .stream = stream,
                                  .attrs = &early,
                                  .numAttrs = prepare_kernel<kernel, blocks_with_cache>() ? 1U : 0U};
  check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...), label);
}

}  // namespace cellglass
