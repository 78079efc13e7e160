// Many short runs of candidates as one loop, on a GPU. Include it from .cu files.
#pragma once

#include "engine/device/launch.hpp"
#include "engine/device/shared_memory.hpp"

#ifdef __CUDACC__
namespace cellglass {
namespace detail {

/// The runs of 3 × 3 rows of cells, or as many as a card has room for.
#ifdef __CUDA_ARCH__
inline constexpr Index most_joined = sifting_bytes_for(__CUDA_ARCH__ / 10) < 18 << 10 ? 8 : 9;
#else
inline constexpr Index most_joined = 9;
#endif

__device__ __forceinline__ uint2* spans_of_thread() {
  __shared__ uint2 of_block[most_joined * threads_per_block];
  return of_block + threadIdx.x;
}

}  // namespace detail

/// With a loop for each run, a warp waits every time for whichever lane's run is longest. Here a thread first notes the
/// runs that `for_each_span` gives it, so the warp waits only for the longest total. `visit(a, b)` gets two candidates
/// at a time, so that their loads overlap, and `filler` makes their number even.
template <class ForEachSpan, class Visit>
__device__ void visit_joined_spans(ForEachSpan for_each_span, Index filler, Visit visit) {
  constexpr Index stride = detail::threads_per_block;
  uint2* const spans = detail::spans_of_thread();
  Index held = 0, candidates = 0;
  const auto visit_held = [&] {
    uint2 span{filler, filler + candidates % 2};
    const uint2* next_span = spans;
    const auto take = [&] {
      if (span.x == span.y) {
        span = *next_span;
        next_span += stride;
      }
      return span.x++;
    };
    CELLGLASS_NO_UNROLL
    for (Index done = 0; done < candidates; done += 2) {
      const Index first = take();
      visit(first, take());
    }
    held = candidates = 0;
  };
  for_each_span([&](Index begin, Index end) {
    if (held == detail::most_joined) visit_held();
    spans[held * stride] = {begin, end};
    held += begin != end ? 1 : 0;
    candidates += end - begin;
  });
  visit_held();
}

}  // namespace cellglass
#endif
