// The GPU's tuned walk over a cell list. Include it from .cu files.
#pragma once

#include "engine/device/launch.hpp"
#include "engine/device/shared_memory.hpp"
#include "engine/search/counting.hpp"

namespace cellglass {

/// In the plain loop one candidate in six is a neighbour, so nearly every one costs the whole warp a force.
/// Here a thread first sifts its candidates into masks, and then visits those that passed with every lane busy.
class Sifting {
 public:
  /// Where one round is not enough, some lanes find most of their neighbours early and some late. A limit on the visits
  /// of a round keeps the others from waiting for them.
  static constexpr int most_visits = 128;  // even, so that only a round that leaves nothing needs a filler

  /// Bit b stands for the candidate `last` - b.
  struct alignas(8) Mask {
    std::uint32_t bits;
    Index last;
  };
#ifdef __CUDA_ARCH__
  static constexpr Index most_masks = sifting_bytes_for(__CUDA_ARCH__ / 10) / detail::threads_per_block / sizeof(Mask);
#else
  static constexpr Index most_masks = 16;
#endif

  CELLGLASS_HD Sifting(const Counting::View& cells, const Sieve& sieve, const Position& own)
      : cells_(cells), sieve_(sieve), walk_(cells.grid, own), own_(sieve.round(own)) {}

  /// Calls `visit(a, b)` with the candidates that pass, two at a time so that their loads overlap, in the plain loop's
  /// order. `filler` makes their number even. Returns how many candidates there were, the particle itself included.
  template <class Visit>
  CELLGLASS_HD Index for_each_two(Index filler, Visit visit) {
#ifdef __CUDA_ARCH__
    constexpr Index stride = detail::threads_per_block;
    __shared__ Mask of_block[most_masks * stride];
    Mask* const masks = of_block + threadIdx.x;
#else
    constexpr Index stride = 1;
    Mask masks[most_masks];
#endif
    Index held = 0;
    int passed = 0;
    // One test ends the loop. With two, the compiler nests it, and lanes that have run dry wait for the rest.
    for (;;) {
      while (held < most_masks * stride && !done()) {
        const Mask mask = sift_next();
        masks[held] = mask;
        passed += count_bits(mask.bits);
        held += mask.bits != 0 ? stride : 0;
      }
      if (passed == 0) return candidates_;

      const int visits = min(passed, most_visits);
      passed -= visits;
      Mask mask{static_cast<std::uint32_t>(visits & 1), filler};
      const Mask* next_mask = masks;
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

 private:
  CELLGLASS_HD bool done() const { return next_ == end_ && walk_.done(); }

  /// Up to 32 candidates of one run. Loads start from a multiple of four, and the extra bits are dropped.
  CELLGLASS_HD Mask sift_next() {
    if (next_ == end_) {
      const Grid::Walk::Keys keys = walk_.take(cells_.grid);
      next_ = cells_.offsets[keys.begin];
      end_ = cells_.offsets[keys.end];
      candidates_ += end_ - next_;
    }
    Index at = next_ & ~3U;
    const Index stop = min(end_, at + 32);
    std::uint32_t bits = 0;
    do {
      bits = sieve_.sift_eight(own_, at, bits);
      at += 8;
    } while (at < stop);
    const auto wanted = static_cast<std::uint32_t>((std::uint64_t{1} << (stop - next_)) - 1);
    next_ = stop;
    return {bits >> (at - stop) & wanted, stop - 1};
  }

  const Counting::View& cells_;
  const Sieve& sieve_;
  Grid::Walk walk_;
  std::uint32_t own_;
  Index next_ = 0, end_ = 0;
  Index candidates_ = 0;
};

}  // namespace cellglass
