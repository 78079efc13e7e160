// A GPU thread's candidates as bit masks, and the loop over the bits that are set. Include it from .cu files.
#pragma once

#include "engine/device/launch.hpp"
#include "engine/device/shared_memory.hpp"
#include "engine/search/counting.hpp"

namespace cellglass {

/// Bit b stands for the candidate `last` - b.
struct alignas(8) CandidateMask {
  std::uint32_t bits;
  Index last;
};

/// The lowest `count` bits, of up to 32.
CELLGLASS_HD std::uint32_t low_bits(Index count) { return static_cast<std::uint32_t>((std::uint64_t{1} << count) - 1); }

/// One particle's candidates in the plain loop's order: a run of cells at a time, and within that, a few at a time.
class CandidateWalk {
 public:
  CELLGLASS_HD CandidateWalk(const Counting::View& cells, const Position& own)
      : cells_(cells), walk_(cells.grid, own) {}

  CELLGLASS_HD bool is_in_run() const { return next_ != end_; }
  CELLGLASS_HD bool done() const { return !is_in_run() && walk_.done(); }

  /// Goes on to the next run, unless it is still in one.
  CELLGLASS_HD void enter_run() {
    if (is_in_run()) return;
    const Grid::Walk::Keys keys = walk_.take(cells_.grid);
    next_ = cells_.offsets[keys.begin];
    end_ = cells_.offsets[keys.end];
    candidates_ += end_ - next_;
  }

  /// Up to 32 of the run, counting from the multiple of `alignment` before them. There are none if it is empty.
  CELLGLASS_HD Span take(Index alignment = 1) {
    const Span some{next_, min(end_, next_ / alignment * alignment + 32)};
    next_ = some.end;
    return some;
  }

  /// The same, as a mask that passes them all.
  CELLGLASS_HD CandidateMask take_all() {
    const Span span = take();
    return {low_bits(span.end - span.begin), span.end - 1};
  }

  /// Calls `take_some()`, which must call take(), until it is done.
  template <class TakeSome>
  CELLGLASS_HD void go_through(TakeSome take_some) {
    while (!done()) {
      enter_run();
      do {
        take_some();
      } while (is_in_run());
    }
  }

  /// So far, with the particle itself.
  CELLGLASS_HD Index candidates() const { return candidates_; }

 private:
  const Counting::View& cells_;
  Grid::Walk walk_;
  Index next_ = 0, end_ = 0;
  Index candidates_ = 0;
};

/// Wraps a visitor that expects only a dozen neighbours or so. Its loop then holds fewer masks, and the shared memory
/// that this saves becomes L1 cache.
template <class Visit>
struct OfFewNeighbours : Visit {};
template <class Visit>
CELLGLASS_HD OfFewNeighbours<Visit> of_few_neighbours(Visit visit) {
  return {visit};
}

namespace detail {

template <class Visit>
inline constexpr Index masks_wanted_by = no_index;
template <class Visit>
inline constexpr Index masks_wanted_by<OfFewNeighbours<Visit>> = 6;

/// Some lanes find most of their neighbours early, and some late. So while any lane has masks still to come, a limit on
/// a round's visits keeps the others from waiting for them. It is even, so a round that leaves some needs no filler.
CELLGLASS_HD int most_visits(bool has_more_masks) {
#ifdef __CUDA_ARCH__
  has_more_masks = __any_sync(__activemask(), has_more_masks) != 0;
#endif
  return has_more_masks ? 128 : 512;
}

#ifdef __CUDA_ARCH__
inline constexpr Index most_masks = sifting_bytes_for(__CUDA_ARCH__ / 10) / threads_per_block / sizeof(CandidateMask);

/// A function of its own, so that every loop in a kernel uses the same shared memory.
template <Index room>
__device__ __forceinline__ CandidateMask* masks_of_thread() {
  __shared__ CandidateMask of_block[room * threads_per_block];
  return of_block + threadIdx.x;
}
#else
inline constexpr Index most_masks = 16;
#endif

}  // namespace detail

/// First collects masks with `take_mask()`, which takes from the walk, and then goes through their bits with
/// every lane busy. `visit(a, b)` gets two candidates at a time, so that their loads overlap, and `filler` makes their
/// number even. A thread holds as many masks as the card has room for, but no more than are `wanted`.
template <Index wanted = no_index, class TakeMask, class Visit>
CELLGLASS_HD void visit_masks(CandidateWalk& walk, TakeMask take_mask, Index filler, Visit visit) {
  constexpr Index room = wanted < detail::most_masks ? wanted : detail::most_masks;
#ifdef __CUDA_ARCH__
  constexpr Index stride = detail::threads_per_block;
  CandidateMask* const masks = detail::masks_of_thread<room>();
#else
  constexpr Index stride = 1;
  CandidateMask masks[room];
#endif
  Index held = 0;
  int passed = 0;
  // One test ends the loop. With two, the compiler nests it, and lanes that have run dry wait for the rest.
  for (;;) {
    const auto has_room = [&] { return held < room * stride; };
    while (has_room() && !walk.done()) {
      walk.enter_run();
      do {
        const CandidateMask mask = take_mask();
        masks[held] = mask;
        passed += count_bits(mask.bits);
        held += mask.bits != 0 ? stride : 0;
      } while (has_room() && walk.is_in_run());
    }
    if (passed == 0) return;

    const int visits = min(passed, detail::most_visits(!walk.done()));
    passed -= visits;
    CandidateMask mask{static_cast<std::uint32_t>(visits & 1), filler};
    const CandidateMask* next_mask = masks;
    const auto refill = [&] {
      if (mask.bits != 0) return;
      mask = *next_mask;
      next_mask += stride;
    };
    const auto take = [&] {
      refill();
      const int bit = highest_bit(mask.bits);
      mask.bits ^= 1U << bit;
      return mask.last - bit;
    };
    for (int left = visits; left > 0; left -= 2) {
      const Index first = take();
      visit(first, take());
    }

    // Whatever is left moves to the front.
    held = 0;
    for (int left = passed; left > 0; held += stride) {
      refill();
      masks[held] = mask;
      left -= count_bits(mask.bits);
      mask.bits = 0;
    }
  }
}

}  // namespace cellglass
