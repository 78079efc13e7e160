#include "engine/device/cub_algorithms.hpp"

#include <thrust/iterator/tabulate_output_iterator.h>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "engine/device/cub_call.hpp"

namespace cellglass {
namespace {

// CUB's kernels know nothing of the gate, so a scan in place is idled by dropping what it writes.
template <class Counter>
struct WriteIfAdmitted {
  Gate gate;
  Counter* values;

  __device__ void operator()(std::ptrdiff_t i, Counter sum) const {
    if (gate.admits(false)) values[i] = sum;
  }
};

__global__ void do_nothing() {}

}  // namespace

template <class Counter>
void cub_scan(Workspace& workspace, Stream stream, Gate gate, Counter* values, std::size_t count) {
  const auto output = thrust::make_tabulate_output_iterator(WriteIfAdmitted<Counter>{gate, values});
  call_cub(workspace, "scan", [&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(storage, bytes, values, output, static_cast<Index>(count), stream);
  });
}

template void cub_scan(Workspace&, Stream, Gate, std::uint32_t*, std::size_t);
template void cub_scan(Workspace&, Stream, Gate, std::uint64_t*, std::size_t);

void cub_sort(Workspace& workspace, Stream stream, const SortArrays& arrays) {
  call_cub(workspace, "sort", [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, arrays.keys, arrays.sorted_keys, arrays.values,
                                           arrays.sorted_values, arrays.count, 0, greater(arrays.bits, 1), stream);
  });
}

bool has_code_for_this_gpu() {
  cudaFuncAttributes attributes{};
  cudaFuncGetAttributes(&attributes, do_nothing);
  return cudaGetLastError() == cudaSuccess;
}

}  // namespace cellglass
