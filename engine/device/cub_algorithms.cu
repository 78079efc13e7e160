#include "engine/device/cub_algorithms.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "engine/device/cub_call.hpp"

namespace cellglass {
namespace {

// CUB's kernels know nothing of the gate, so a scan is idled by dropping what it writes.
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

__global__ void do_nothing() {}

}  // namespace

template <class Counter>
void cub_scan(Workspace& workspace, Stream stream, Gate gate, const ScanArrays<Counter>& arrays) {
  const auto count = static_cast<Index>(arrays.count);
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
