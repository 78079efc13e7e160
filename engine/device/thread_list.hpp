// A short array of one thread's own, which it indexes as it runs. Include it from .cu files.
#pragma once

#include "engine/device/launch.hpp"
#include "engine/device/shared_memory.hpp"

namespace cellglass {

/// A GPU cannot index registers, so it keeps an ordinary array in local memory, which takes room in the caches. This
/// one is in shared memory on the cards that have some to spare. A thread may have only one of each size at a time.
template <Index size>
class ThreadList {
 public:
  CELLGLASS_HD Index& operator[](Index k) {
#ifdef __CUDA_ARCH__
    if constexpr (has_large_store(__CUDA_ARCH__ / 10)) {
      __shared__ Index of_block[size][detail::threads_per_block];
      return of_block[k][threadIdx.x];
    }
#endif
    return own_[k];
  }

 private:
  Index own_[size];
};

}  // namespace cellglass
