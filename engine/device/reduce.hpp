// Reduction whose result does not depend on the number of threads. It includes CUB, so keep it out of headers.
#pragma once

#include "engine/device/launch.hpp"

#ifdef __CUDACC__
#include <thrust/iterator/counting_iterator.h>
#include <cub/device/device_reduce.cuh>

#include "engine/device/cub_call.hpp"
#endif

namespace cellglass {
namespace detail {

struct Combine {
  template <class Total>
  CELLGLASS_HD Total operator()(const Total& a, const Total& b) const {
    return a + b;
  }
};

template <class Total, class Term>
void reduce_on_threads(Device& device, Index count, const Term& term, Total* result) {
  constexpr Index chunk = 4096;
  const Index chunks = (count + chunk - 1) / chunk;
  const auto parts = device.workspace().borrow<Total>("reduce", chunks);
#pragma omp parallel for num_threads(device.options().threads) if (chunks > 4)
  for (Index k = 0; k < chunks; ++k) {
    Total part{};
    for (Index i = k * chunk; i < min(count, (k + 1) * chunk); ++i) part = part + term(i);
    parts.data()[k] = part;
  }
  *result = {};
  for (Index k = 0; k < chunks; ++k) *result = *result + parts.data()[k];
}

}  // namespace detail

/// Queues `*result = Total{} + term(0) + term(1) + ...`, with `result` in device memory.
/// It runs even after a fault, so `term` must not follow indices that a half-built structure could hold.
template <class Total, class Term>
void reduce(Device& device, Label label, Index count, const Term& term, Total* result) {
  device.submit(label, [&device, count, term, result](Gate /*gate*/) {
#ifdef __CUDACC__
    if (device.is_gpu()) {
      call_cub(device.workspace(), "reduce", [&](void* storage, std::size_t& bytes) {
        return cub::DeviceReduce::TransformReduce(storage, bytes, thrust::counting_iterator<Index>(0), result, count,
                                                  detail::Combine{}, term, Total{}, device.backend().stream());
      });
      return;
    }
#endif
    detail::reduce_on_threads(device, count, term, result);
  });
}

}  // namespace cellglass
