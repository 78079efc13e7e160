// The GPU's tuned walk over a cell list. Include it from .cu files.
#pragma once

#include "engine/search/masks.hpp"

namespace cellglass {

/// In the plain loop one candidate in six is a neighbour, so nearly every one costs the whole warp a force.
/// Here a thread first sifts its candidates into masks, and then visits those that passed with every lane busy.
class Sifting {
 public:
  /// The last candidate of the span has the lowest bit.
  struct Judged : Sieve::Verdicts {
    Span span;
  };

  CELLGLASS_HD Sifting(const Counting::View& cells, const Sieve& sieve, const Position& own)
      : walk(cells, own), sieve_(sieve), own_(sieve.round(own)) {}

  /// Calls `visit(a, b)` as visit_masks() does, with the candidates that pass. Returns how many candidates there were,
  /// the particle itself included.
  template <Index masks = no_index, class Visit>
  CELLGLASS_HD Index for_each_two(Index filler, Visit visit) {
    visit_masks<masks>(walk, [&] { return take(); }, filler, visit);
    return walk.candidates();
  }

  CELLGLASS_HD CandidateMask take() {
    const Judged judged = judge();
    return {judged.maybe, judged.span.end - 1};
  }

  /// The next few candidates. Loads start from a multiple of four, and the extra bits are dropped.
  CELLGLASS_HD Judged judge() {
    const Span span = walk.take(4);
    Index at = span.begin & ~3U;
    Sieve::Verdicts verdicts;
    // As a plain loop, it is compiled in several lengths, and lanes that need different ones take turns.
    CELLGLASS_UNROLL
    for (int eights = 0; eights < 4; ++eights) {
      verdicts = sieve_.judge_eight(own_, at, verdicts);
      at += 8;
      if (at >= span.end) break;
    }
    const std::uint32_t wanted = low_bits(span.end - span.begin);
    return {{verdicts.maybe >> (at - span.end) & wanted, verdicts.surely >> (at - span.end) & wanted}, span};
  }

  CandidateWalk walk;

 private:
  const Sieve& sieve_;
  std::uint32_t own_;
};

}  // namespace cellglass
