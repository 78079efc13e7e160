// Labelled launch: one body, run for every index by GPU threads or by CPU threads. Include it from .cu files.
#pragma once

#include <type_traits>

#include "engine/device/device.hpp"

#ifdef __CUDACC__
#include "engine/device/start_kernel.hpp"
#elif defined(CELLGLASS_CUDA)
#error "This file launches kernels, so in a CUDA build nvcc must compile it: name it .cu"
#endif

namespace cellglass {
namespace detail {

template <class Body>
CELLGLASS_HD void run_body(const Body& body, Index i, const Gate& gate) {
  if constexpr (std::is_invocable_v<Body, Index, Alarm>) {
    body(i, gate.alarm());
  } else {
    body(i);
  }
}

template <class Body>
KernelInfo info_of(const Body& body) {
  if constexpr (requires { KernelInfo(body.describe()); }) {
    return body.describe();
  } else {
    return {};
  }
}

inline constexpr Index threads_per_block = 256;

/// A launch that idles still pays for each of its blocks. So a body that may be launched under a condition can ask for
/// a grid-stride loop, and then gets only as many blocks as the GPU holds at once.
template <class Body>
concept OftenIdle = Body::often_idles;

#ifdef __CUDACC__
/// Left alone, the compiler guesses how to trade registers against resident blocks. A body that knows better says how
/// many blocks must fit.
template <class Body>
inline constexpr int least_blocks = 0;
template <class Body>
  requires requires { Body::least_blocks; }
#if __CUDA_ARCH__ == 750
inline constexpr int least_blocks<Body> = min(Body::least_blocks, 4);  // all that a Turing multiprocessor holds
#else
inline constexpr int least_blocks<Body> = Body::least_blocks;
#endif

template <class Body>
__global__ void __launch_bounds__(threads_per_block, least_blocks<Body>)
    kernel(Gate gate, Index count, const __grid_constant__ Body body) {
  await_earlier_kernels();
  const Index i = blockIdx.x * threads_per_block + threadIdx.x;
  if (i >= count || !gate.admits(i == 0)) return;
  if constexpr (OftenIdle<Body>) {
    for (Index k = i; k < count; k += gridDim.x * threads_per_block) run_body(body, k, gate);
  } else {
    run_body(body, i, gate);
  }
}
#endif

// A function of its own, so that the compiler can keep the body's members in registers.
template <class Body>
__attribute__((flatten)) void run_range(Body body, Index first, Index last, const Gate gate) {
  if constexpr (requires { body.neighbours.memo; }) {
    // A CPU thread takes particles in order, so its neighbour loop can keep from one what the next will need.
    std::remove_pointer_t<decltype(body.neighbours.memo)> memo;
    body.neighbours.memo = &memo;
    for (Index i = first; i < last; ++i) run_body(body, i, gate);
  } else {
    for (Index i = first; i < last; ++i) run_body(body, i, gate);
  }
}

template <class Body>
void run_on_threads(int threads, Gate gate, Index count, const Body& body) {
  if (!gate.admits(true)) return;
  // Waking the threads costs more than a few thousand light bodies, but less than a few hundred neighbour loops.
  constexpr Index least_chunk = requires { Body::particles_each; } ? 8 : requires { body.neighbours; } ? 128 : 16384;
  const Index chunk = max<Index>(least_chunk, count / (16 * threads));
  const Index chunks = (count + chunk - 1) / chunk;
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (chunks > 1)
  for (Index k = 0; k < chunks; ++k) run_range(body, k * chunk, min(count, (k + 1) * chunk), gate);
}

/// "zero": each thread resets one counter.
template <class T>
struct Fill {
  T* values;
  T value;

  KernelInfo describe() const { return KernelInfo(StageRole::clear, "zero").writes(values); }
  CELLGLASS_HD void operator()(Index i) const { values[i] = value; }
};

}  // namespace detail

/// Queues `body(i)`, or `body(i, alarm)`, for each i below `count`, which must be under 2^31.
/// A body is a small struct of views and values with a CELLGLASS_HD call operator. It may have a host function
/// `KernelInfo describe() const`, for when it is recorded as a stage.
template <class Body>
void launch(Device& device, Label label, std::size_t count, const Body& body) {
  static_assert(std::is_trivially_copyable_v<Body>, "a kernel holds views, not owners");
  if (count == 0) return;
  const auto size = static_cast<Index>(count);
  Index threads = size;
  if (detail::OftenIdle<Body> && device.is_gpu() && device.is_conditional())
    threads = min(size, device.backend().hardware().threads());
  const Index blocks = (threads + detail::threads_per_block - 1) / detail::threads_per_block;
  const auto work = [=, &device](Gate gate) {
#ifdef __CUDACC__
    if (device.is_gpu()) {
      return start_kernel<detail::kernel<Body>, detail::least_blocks<Body>>(
          label.name, blocks, detail::threads_per_block, device.backend().stream(), gate, size, body);
    }
#endif
    detail::run_on_threads(device.options().threads, gate, size, body);
  };
  device.submit(label, work, {count, blocks, detail::threads_per_block}, [&] { return detail::info_of(body); });
}

template <class T>
void fill(Device& device, const char* label, T* values, std::size_t count, std::type_identity_t<T> value) {
  launch(device, {label, count * sizeof(T)}, count, detail::Fill<T>{values, value});
}

/// "scan": an inclusive prefix sum. Each count becomes the sum of itself and all before it, which is where its row will
/// end. On the GPU this is CUB's DeviceScan::InclusiveSum.
template <class Counter>
void scan(Device& device, const char* label, const ScanArrays<Counter>& arrays) {
  const auto work = [&device, arrays](Gate gate) { device.backend().scan(device.workspace(), gate, arrays); };
  device.submit({label, 2 * arrays.count * sizeof(Counter)}, work, {arrays.count}, [&] {
    KernelInfo info(StageRole::scan, "scan");
    return (arrays.sums == arrays.values ? info.updates(arrays.sums) : info.reads(arrays.values).writes(arrays.sums))
        .only_first(arrays.count);
  });
}

/// In place. On the GPU that takes more launches than a scan which leaves its values alone.
template <class Counter>
void scan(Device& device, const char* label, Counter* values, std::size_t count) {
  scan(device, label, ScanArrays<Counter>{values, values, count});
}

/// "sort": a stable radix sort, which on the GPU is CUB's DeviceRadixSort::SortPairs.
/// It writes only its outputs, so it may run on after a fault.
template <class Key = std::uint64_t>
void sort(Device& device, const char* label, const SortArrays<Key>& arrays) {
  const auto work = [&device, arrays](Gate /*gate*/) { device.backend().sort(device.workspace(), arrays); };
  device.submit({label, 2 * (sizeof(Key) + sizeof(Index)) * arrays.count}, work, {arrays.count}, [&] {
    return KernelInfo(StageRole::sort, "sort")
        .reads(arrays.keys, arrays.values)
        .writes(arrays.sorted_keys, arrays.sorted_values)
        .only_first(arrays.count);
  });
}

}  // namespace cellglass
