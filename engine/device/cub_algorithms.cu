#include "engine/device/cub_algorithms.hpp"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "engine/device/cub_call.hpp"
#include "engine/device/start_kernel.hpp"

namespace cellglass {
namespace {

// CUB's kernels know nothing of the gate, so a scan in place is idled by dropping what it writes.
template <class Counter>
struct GatedOutput {
  using value_type = Counter;
  using difference_type = std::ptrdiff_t;
  using pointer = Counter*;
  using reference = GatedOutput;
  using iterator_category = std::random_access_iterator_tag;

  Gate gate;
  Counter* place;

  CELLGLASS_HD GatedOutput operator+(difference_type offset) const { return {gate, place + offset}; }
  CELLGLASS_HD GatedOutput operator[](difference_type offset) const { return *this + offset; }
  CELLGLASS_HD GatedOutput operator*() const { return *this; }
  CELLGLASS_HD GatedOutput& operator=(Counter sum) {
    if (gate.admits(false)) *place = sum;
    return *this;
  }
};

constexpr Index scan_threads = 1024;
constexpr Index values_each = 4;
constexpr Index scan_tile = scan_threads * values_each;
/// DeviceScan cannot idle, so a scan that seldom runs stays short for longer.
constexpr Index most_short_scan_tiles = 24, most_seldom_scan_tiles = 128;

/// DeviceScan takes two launches, which cost more than a short scan's work. Here each block adds up all the values
/// before its tile for itself, so no block waits for another. The values must be aligned to 16 bytes.
__global__ void __launch_bounds__(scan_threads) scan_short(Gate gate, ScanArrays<std::uint32_t> arrays) {
  using Reduce = cub::BlockReduce<std::uint32_t, scan_threads>;
  using Scan = cub::BlockScan<std::uint32_t, scan_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Reduce::TempStorage reducing;
  __shared__ Scan::TempStorage scanning;
  await_earlier_kernels();
  if (!gate.admits(false)) return;

  const Index first = blockIdx.x * scan_tile + threadIdx.x * values_each;
  std::uint32_t own[values_each];
  for (Index k = 0; k < values_each; ++k) own[k] = first + k < arrays.count ? arrays.values[first + k] : 0;
  std::uint32_t before = 0;
#pragma unroll 8
  for (Index tile = 0; tile < blockIdx.x; ++tile) {
    const uint4 four = __ldg(reinterpret_cast<const uint4*>(arrays.values) + tile * scan_threads + threadIdx.x);
    before += four.x + four.y + four.z + four.w;
  }
  before = Reduce(reducing).Sum(before);
  if (threadIdx.x == 0) own[0] += before;
  Scan(scanning).InclusiveSum(own, own);
  for (Index k = 0; k < values_each && first + k < arrays.count; ++k) arrays.sums[first + k] = own[k];
}

__global__ void do_nothing() {}

}  // namespace

template <class Counter>
void cub_scan(Workspace& workspace, Stream stream, Gate gate, const ScanArrays<Counter>& arrays) {
  const auto count = static_cast<Index>(arrays.count);
  if constexpr (std::is_same_v<Counter, std::uint32_t>) {
    const Index tiles = (count + scan_tile - 1) / scan_tile;
    const bool aligned = reinterpret_cast<std::uintptr_t>(arrays.values) % sizeof(uint4) == 0;
    if (arrays.values != arrays.sums && aligned && tiles > 0 &&
        tiles <= (gate.condition != nullptr ? most_seldom_scan_tiles : most_short_scan_tiles)) {
      return start_kernel<scan_short>("scan", tiles, scan_threads, stream, gate, arrays);
    }
  }
  const GatedOutput<Counter> output{gate, arrays.sums};
  call_cub(workspace, "scan", [&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(storage, bytes, arrays.values, output, count, stream);
  });
}

template void cub_scan(Workspace&, Stream, Gate, const ScanArrays<std::uint32_t>&);
template void cub_scan(Workspace&, Stream, Gate, const ScanArrays<std::uint64_t>&);

template <class Key>
void cub_sort(Workspace& workspace, Stream stream, const SortArrays<Key>& arrays) {
  call_cub(workspace, "sort", [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, arrays.keys, arrays.sorted_keys, arrays.values,
                                           arrays.sorted_values, arrays.count, 0, max(arrays.bits, 1), stream);
  });
}

template void cub_sort(Workspace&, Stream, const SortArrays<std::uint32_t>&);
template void cub_sort(Workspace&, Stream, const SortArrays<std::uint64_t>&);

bool has_code_for_this_gpu() {
  cudaFuncAttributes attributes{};
  cudaFuncGetAttributes(&attributes, do_nothing);
  return cudaGetLastError() == cudaSuccess;
}

}  // namespace cellglass
