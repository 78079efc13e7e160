// CUB's warp and block primitives.
// defaults: grid=2 block=128
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#define KERNEL(name) __global__ void name(const unsigned* in, unsigned* out, int n)
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

struct Larger {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a > b ? a : b;
  }
};

KERNEL(warp_scan) {
  using Scan = cub::WarpScan<unsigned>;
  __shared__ Scan::TempStorage storage[4];
  Scan(storage[threadIdx.x / 32]).ExclusiveSum(in[ID], out[ID], out[256 + ID]);
}

KERNEL(warp_scan_of_twelve_lanes) {  // block=12
  using Scan = cub::WarpScan<unsigned, 12>;
  __shared__ Scan::TempStorage storage;
  Scan(storage).InclusiveSum(in[ID], out[ID]);
}

KERNEL(warp_reduce) {
  using Reduce = cub::WarpReduce<double>;
  __shared__ Reduce::TempStorage storage[4];
  const double sum = Reduce(storage[threadIdx.x / 32]).Sum(static_cast<double>(in[ID]), 21);
  if (threadIdx.x % 32 == 0) reinterpret_cast<double*>(out)[ID / 32] = sum;
}

KERNEL(block_scan) {
  using Scan = cub::BlockScan<unsigned, 128>;
  __shared__ Scan::TempStorage storage;
  Scan(storage).ExclusiveSum(in[ID], out[ID], out[256 + ID]);
}

KERNEL(block_scan_by_warps) {  // block=100
  using Scan = cub::BlockScan<int, 100, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  int largest;
  Scan(storage).InclusiveScan(static_cast<int>(in[ID]), largest, Larger());
  out[ID] = largest;
}

KERNEL(block_reduce) {
  using Reduce = cub::BlockReduce<unsigned long long, 128>;
  __shared__ Reduce::TempStorage storage;
  const unsigned long long sum = Reduce(storage).Sum(static_cast<unsigned long long>(in[ID]), 77);
  if (threadIdx.x == 0) reinterpret_cast<unsigned long long*>(out)[blockIdx.x] = sum;
}

KERNEL(block_reduce_by_raking) {
  using Reduce = cub::BlockReduce<float, 128, cub::BLOCK_REDUCE_RAKING>;
  __shared__ Reduce::TempStorage storage;
  const float largest = Reduce(storage).Reduce(static_cast<float>(in[ID]), Larger());
  if (threadIdx.x == 0) out[blockIdx.x] = __float_as_uint(largest);
}

KERNEL(block_load_and_store) {
  using Load = cub::BlockLoad<unsigned, 128, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<unsigned, 128, 4, cub::BLOCK_STORE_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    Store::TempStorage store;
  } storage;
  const int first = blockIdx.x * 512, count = min(n - first, 512);
  unsigned items[4];
  Load(storage.load).Load(in + first, items, count);
  for (unsigned& item : items) item += threadIdx.x;
  __syncthreads();
  Store(storage.store).Store(out + first, items, count);
}

KERNEL(block_radix_sort) {
  using Sort = cub::BlockRadixSort<unsigned, 128, 2, int>;
  __shared__ Sort::TempStorage storage;
  unsigned keys[2] = {in[2 * ID] % 4096, in[2 * ID + 1] % 4096};
  int places[2] = {static_cast<int>(2 * ID), static_cast<int>(2 * ID + 1)};
  Sort(storage).Sort(keys, places, 0, 12);
  for (int k = 0; k < 2; ++k) out[2 * ID + k] = keys[k] << 16 | places[k];
}

KERNEL(block_merge_sort) {
  using Sort = cub::BlockMergeSort<unsigned, 128, 2>;
  __shared__ Sort::TempStorage storage;
  unsigned keys[2] = {in[2 * ID], in[2 * ID + 1]};
  Sort(storage).Sort(keys, [](unsigned a, unsigned b) { return a < b; });
  for (int k = 0; k < 2; ++k) out[2 * ID + k] = keys[k];
}

template <cub::BlockHistogramAlgorithm algorithm>
__device__ void count_bytes(const unsigned* in, unsigned* out) {
  using Histogram = cub::BlockHistogram<unsigned char, 128, 2, 64, algorithm>;
  __shared__ typename Histogram::TempStorage storage;
  __shared__ unsigned bins[64];
  unsigned char items[2] = {static_cast<unsigned char>(in[ID] % 64), static_cast<unsigned char>(in[ID] >> 27)};
  Histogram(storage).Histogram(items, bins);
  __syncthreads();
  if (threadIdx.x < 64) out[ID] = bins[threadIdx.x];
}

KERNEL(block_histogram_by_atomics) { count_bytes<cub::BLOCK_HISTO_ATOMIC>(in, out); }
KERNEL(block_histogram_by_sorting) { count_bytes<cub::BLOCK_HISTO_SORT>(in, out); }
