// Atomic operations for kernels on either back end, which order nothing else. Each returns the value it replaced.
#pragma once

#include <atomic>
#include <type_traits>

#include "engine/core/portable.hpp"

namespace cellglass {

#ifdef __CUDA_ARCH__
namespace detail {

/// CUDA's atomics know a 64-bit word only as unsigned long long.
template <class T>
__device__ __forceinline__ auto* word(T& target) {
  return reinterpret_cast<std::conditional_t<std::is_same_v<T, std::uint64_t>, unsigned long long, T>*>(&target);
}

}  // namespace detail
#define CELLGLASS_EITHER(on_gpu, on_cpu) on_gpu
#else
#define CELLGLASS_EITHER(on_gpu, on_cpu) on_cpu
#endif

template <class T>
CELLGLASS_HD T atomic_load(T& target) {
  return CELLGLASS_EITHER(static_cast<volatile T&>(target), std::atomic_ref(target).load(std::memory_order_relaxed));
}

template <class T>
CELLGLASS_HD void atomic_store(T& target, std::type_identity_t<T> value) {
  CELLGLASS_EITHER(static_cast<volatile T&>(target) = value,
                   std::atomic_ref(target).store(value, std::memory_order_relaxed));
}

template <class T>
CELLGLASS_HD T atomic_add(T& target, std::type_identity_t<T> value) {
  return CELLGLASS_EITHER(atomicAdd(detail::word(target), value), std::atomic_ref(target).fetch_add(value));
}

template <class T>
CELLGLASS_HD T atomic_or(T& target, std::type_identity_t<T> value) {
  return CELLGLASS_EITHER(atomicOr(detail::word(target), value), std::atomic_ref(target).fetch_or(value));
}

template <class T>
CELLGLASS_HD T atomic_and(T& target, std::type_identity_t<T> value) {
  return CELLGLASS_EITHER(atomicAnd(detail::word(target), value), std::atomic_ref(target).fetch_and(value));
}

/// Compare-and-swap: writes `value` only if the target has the bits of `expected`.
template <class T>
CELLGLASS_HD T atomic_cas(T& target, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    return __int_as_float(atomicCAS(reinterpret_cast<int*>(&target), __float_as_int(expected), __float_as_int(value)));
  } else {
    return atomicCAS(detail::word(target), expected, value);
  }
#else
  std::atomic_ref(target).compare_exchange_strong(expected, value);
  return expected;
#endif
}

/// It looks before it writes, so that threads which would change nothing do not queue for the address.
template <bool maximum, class T>
CELLGLASS_HD T atomic_extreme(T& target, T value) {
  T seen = atomic_load(target);
  while (maximum ? seen < value : value < seen) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_integral_v<T>) {
      return maximum ? atomicMax(detail::word(target), value) : atomicMin(detail::word(target), value);
    }
#endif
    const T expected = seen;
    seen = atomic_cas(target, expected, value);
    if (seen == expected) break;
  }
  return seen;
}

template <class T>
CELLGLASS_HD T atomic_min(T& target, std::type_identity_t<T> value) {
  return atomic_extreme<false>(target, value);
}

template <class T>
CELLGLASS_HD T atomic_max(T& target, std::type_identity_t<T> value) {
  return atomic_extreme<true>(target, value);
}

/// What this thread wrote before is seen by any thread that sees what it writes after, and passes a fence of its own.
CELLGLASS_HD void memory_fence() {
  CELLGLASS_EITHER(__threadfence(), std::atomic_thread_fence(std::memory_order_acq_rel));
}

#undef CELLGLASS_EITHER

/// Adds `step` (1 or -1) to `counters[key]`, and returns the lower of the two values that it moved between.
/// On the GPU, the lanes of a warp that name the same key share one atomic and get rising results.
template <int step, class Counter>
CELLGLASS_HD Counter warp_aggregated_add(Counter* counters, Index key) {
  static_assert(step == 1 || step == -1);
#ifdef __CUDA_ARCH__
  const unsigned peers = __match_any_sync(__activemask(), key);
  const int ahead = __popc(peers & ((1U << (threadIdx.x % 32)) - 1));
  const Counter change = static_cast<Counter>(step * __popc(peers));
  Counter lowest = 0;
  if (ahead == 0) lowest = atomic_add(counters[key], change) + (step < 0 ? change : 0);
  return __shfl_sync(peers, lowest, __ffs(peers) - 1) + ahead;
#else
  return atomic_add(counters[key], static_cast<Counter>(step)) - (step < 0 ? 1 : 0);
#endif
}

/// The same as warp_aggregated_add<1>, for a thread that needs no result and so does not wait for one.
template <class Counter>
CELLGLASS_HD void add_one(Counter* counters, Index key) {
#ifdef __CUDA_ARCH__
  const unsigned peers = __match_any_sync(__activemask(), key);
  if (threadIdx.x % 32 == __ffs(peers) - 1) atomic_add(counters[key], static_cast<Counter>(__popc(peers)));
#else
  atomic_add(counters[key], 1);
#endif
}

}  // namespace cellglass

#include "engine/compat/atomics.hpp"
