// Advice for a GPU's caches. None of it changes a result, and a CPU ignores it. Include it from .cu files.
#pragma once

#include "engine/core/portable.hpp"

#ifdef __CUDACC__
#include <cuda/annotated_ptr>
#endif

namespace cellglass {

/// Starts to fetch the line that holds this address into the L2 cache, and does not wait.
CELLGLASS_HD void prefetch([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

/// The same for the sector, into the multiprocessor's own L1 cache.
CELLGLASS_HD void prefetch_near([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L1 [%0];" : : "l"(address));
#endif
}

/// The same address. What is accessed through it is the last to leave the cache.
template <class T>
CELLGLASS_HD T* persisting(T* address) {
#ifdef __CUDA_ARCH__
  return cuda::associate_access_property(address, cuda::access_property::persisting{});
#else
  return address;
#endif
}

/// The same address. What is accessed through it is the first to leave the cache.
template <class T>
CELLGLASS_HD T* streaming(T* address) {
#ifdef __CUDA_ARCH__
  return cuda::associate_access_property(address, cuda::access_property::streaming{});
#else
  return address;
#endif
}

}  // namespace cellglass

#include "engine/compat/cache_hints.hpp"
