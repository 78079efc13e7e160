#include "engine/device/cub_short_scan.hpp"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "engine/device/start_kernel.hpp"

namespace cellglass {
namespace {

constexpr Index scan_threads = 1024;
constexpr Index values_each = 4;
constexpr Index scan_tile = scan_threads * values_each;
constexpr Index few_tiles = 24;
using Scan = cub::BlockScan<std::uint32_t, scan_threads, cub::BLOCK_SCAN_WARP_SCANS>;
static_assert(ScanBoard::most_tiles <= scan_threads);

/// Each block adds up all the values before its tile for itself, so no block waits for another. The values must be
/// aligned to 16 bytes.
__global__ void __launch_bounds__(scan_threads) scan_few_tiles(Gate gate, ScanArrays<std::uint32_t> arrays) {
  using Reduce = cub::BlockReduce<std::uint32_t, scan_threads>;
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

/// Each block scans a tile and posts its total. Its k-th thread then waits for that of the k-th tile, if that is an
/// earlier one. Blocks start in order, so it never waits for one that cannot run.
__global__ void __launch_bounds__(scan_threads)
    scan_many_tiles(Gate gate, ScanArrays<std::uint32_t> arrays, ScanBoard* board) {
  __shared__ Scan::TempStorage scanning;
  __shared__ std::uint32_t before;
  __shared__ alignas(16) std::uint32_t sums[scan_tile];  // on their way to coalesced stores
  await_earlier_kernels();
  if (!gate.admits(false)) return;

  const Index first = blockIdx.x * scan_tile + threadIdx.x * values_each;
  const std::uint32_t number = atomic_load(board->scans) + 1;
  std::uint32_t own[values_each], total = 0;
  for (Index k = 0; k < values_each; ++k) own[k] = first + k < arrays.count ? arrays.values[first + k] : 0;
  if (threadIdx.x == 0) before = 0;
  Scan(scanning).InclusiveSum(own, own, total);
  if (threadIdx.x == 0) atomic_store(board->totals[blockIdx.x], std::uint64_t{number} << 32 | total);
  reinterpret_cast<uint4*>(sums)[threadIdx.x] = {own[0], own[1], own[2], own[3]};
  if (threadIdx.x < blockIdx.x) {
    std::uint64_t posted = 0;
    do {
      posted = atomic_load(board->totals[threadIdx.x]);
    } while (posted >> 32 != number);
    atomic_add(before, static_cast<std::uint32_t>(posted));
  }
  __syncthreads();
  if (blockIdx.x + 1 == gridDim.x && threadIdx.x == 0) atomic_store(board->scans, number);
  for (Index k = threadIdx.x; k < scan_tile; k += scan_threads) {
    if (const Index i = blockIdx.x * scan_tile + k; i < arrays.count) arrays.sums[i] = before + sums[k];
  }
}

}  // namespace

bool try_short_scan(Stream stream, Gate gate, const ScanArrays<std::uint32_t>& arrays, ScanBoard* board) {
  const std::size_t tiles = (arrays.count + scan_tile - 1) / scan_tile;
  if (arrays.values == arrays.sums || tiles == 0 || tiles > ScanBoard::most_tiles) return false;
  if (tiles <= few_tiles && reinterpret_cast<std::uintptr_t>(arrays.values) % sizeof(uint4) == 0) {
    start_kernel<scan_few_tiles>("scan", tiles, scan_threads, stream, gate, arrays);
  } else {
    start_kernel<scan_many_tiles>("scan", tiles, scan_threads, stream, gate, arrays, board);
  }
  return true;
}

}  // namespace cellglass
