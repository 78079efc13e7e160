// The marks and index types of code that compiles for both the CPU and the GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define CELLGLASS_HD __host__ __device__ __forceinline__
#define CELLGLASS_SELDOM __host__ __device__ __noinline__  // so that it takes no registers from its caller
#else
#define CELLGLASS_HD inline __attribute__((always_inline))
#define CELLGLASS_SELDOM inline
#endif

#ifdef __CUDA_ARCH__
#define CELLGLASS_UNROLL _Pragma("unroll")
#define CELLGLASS_NO_UNROLL _Pragma("unroll 1")
#else
#define CELLGLASS_UNROLL
#define CELLGLASS_NO_UNROLL
#endif

namespace cellglass {

/// A place in an array. A particle's index changes whenever memory is reordered.
using Index = std::uint32_t;
/// A particle's lasting name, from 0 to the number of particles.
using ParticleId = std::uint32_t;

inline constexpr Index no_index = ~Index{0};

/// Evenly spaced elements that kernels can loop over.
template <class T>
struct StridedSpan {
  T* first = nullptr;
  std::size_t count = 0;
  std::size_t stride = 1;

  CELLGLASS_HD T& operator[](std::size_t k) const { return first[k * stride]; }
  CELLGLASS_HD std::size_t size() const { return count; }
};

// By value, because device code cannot take a reference to a host constant as std::min does. The arguments have one
// type, or else the caller names it. Where std::min is in scope as well, it is the more specialised, and wins.
template <class T = void, class A, class B, class Common = std::conditional_t<std::is_void_v<T>, A, T>>
  requires(!std::is_void_v<T> || std::is_same_v<A, B>)
CELLGLASS_HD constexpr Common min(A a, B b) {
  return static_cast<Common>(b) < static_cast<Common>(a) ? static_cast<Common>(b) : static_cast<Common>(a);
}
template <class T = void, class A, class B, class Common = std::conditional_t<std::is_void_v<T>, A, T>>
  requires(!std::is_void_v<T> || std::is_same_v<A, B>)
CELLGLASS_HD constexpr Common max(A a, B b) {
  return static_cast<Common>(a) < static_cast<Common>(b) ? static_cast<Common>(b) : static_cast<Common>(a);
}
template <class T>
CELLGLASS_HD constexpr T clamped(T value, T low, T high) {
  return min(max(value, low), high);
}

template <class Bits>
CELLGLASS_HD int count_bits(Bits bits) {
#ifdef __CUDA_ARCH__
  return sizeof bits > 4 ? __popcll(bits) : __popc(static_cast<unsigned>(bits));
#else
  return __builtin_popcountll(bits);
#endif
}

/// The place of the highest bit that is set. There must be one.
CELLGLASS_HD int highest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(bits));
#else
  return 31 - __builtin_clz(bits);
#endif
}

/// There must be a bit that is set.
CELLGLASS_HD int leading_zeros(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __clzll(static_cast<long long>(bits));
#else
  return __builtin_clzll(bits);
#endif
}

CELLGLASS_HD std::int32_t bits_of(float x) {
#ifdef __CUDA_ARCH__
  return __float_as_int(x);
#else
  return __builtin_bit_cast(std::int32_t, x);
#endif
}

/// Ties go to the even one. It is one instruction on either back end.
CELLGLASS_HD std::int32_t nearest_whole(float x) {
#ifdef __CUDA_ARCH__
  return __float2int_rn(x);
#else
  return static_cast<std::int32_t>(__builtin_lrintf(x));
#endif
}

/// All 16 bytes in one instruction, through the read-only cache. No thread of the kernel may write them.
template <class T>
CELLGLASS_HD T load(const T* address) {
  static_assert(sizeof(T) == 16 && alignof(T) == 16);
#ifdef __CUDA_ARCH__
  return __builtin_bit_cast(T, __ldg(reinterpret_cast<const uint4*>(address)));
#else
  return *address;
#endif
}

/// A product that is rounded before it is added to anything, on a GPU as on a CPU.
CELLGLASS_HD double unfused_product(double a, double b) {
#ifdef __CUDA_ARCH__
  return __dmul_rn(a, b);
#else
  return a * b;
#endif
}

/// 1 / x, within two units in the last place.
CELLGLASS_HD float reciprocal(float x) {
#ifdef __CUDA_ARCH__
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
#else
  return 1 / x;
#endif
}

/// The square root, within two units in the last place.
CELLGLASS_HD float quick_root(float x) {
#ifdef __CUDA_ARCH__
  float result;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
#else
  return __builtin_sqrtf(x);
#endif
}

}  // namespace cellglass

#include "engine/compat/portable.hpp"
