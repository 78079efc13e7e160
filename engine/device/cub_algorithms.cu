#include "engine/device/cub_algorithms.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "engine/device/cub_call.hpp"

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

__global__ void do_nothing() {}

}  // namespace

template <class Counter>
void cub_scan(Workspace& workspace, Stream stream, Gate gate, Counter* values, std::size_t count) {
  const GatedOutput<Counter> output{gate, values};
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
