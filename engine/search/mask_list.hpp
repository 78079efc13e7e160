// A Verlet list in a fifth of the memory. Each particle keeps one bit for each of its candidates, in the order in which
// the cells offered them. The cells stay as they were, so it finds their indices again by the same walk from where it
// then stood. Include it from .cu files.
#pragma once

#include "engine/device/cache_hints.hpp"
#include "engine/search/sifting.hpp"
#include "engine/search/verlet.hpp"

namespace cellglass {

/// Packs a particle's bits into its words, from the highest bit down. What does not fit is only counted.
class MaskWriter {
 public:
  CELLGLASS_HD MaskWriter(const Verlet::Masks& list, Index i) : list_(list), next_(list.words + i) {}

  CELLGLASS_HD void add(std::uint32_t bits, Index count) {
    held_ = held_ << count | bits;
    bits_held_ += count;
    if (bits_held_ < 32) return;
    bits_held_ -= 32;
    if (words_++ < list_.words_each) *next_ = static_cast<std::uint32_t>(held_ >> bits_held_);
    next_ += list_.particles;
  }

  /// Returns the words that it needed.
  CELLGLASS_HD Index finish() {
    add(0, 31);
    return words_;
  }

 private:
  const Verlet::Masks& list_;
  std::uint32_t* next_;
  std::uint64_t held_ = 0;
  Index bits_held_ = 0, words_ = 0;
};

/// Gives the masks back, for visit_masks().
class MaskReader {
 public:
  CELLGLASS_HD MaskReader(const Verlet::Masks& list, Index i)
      : walk(list.cells, load(list.anchors + i)), list_(list), next_(list.words + i) {
    // The k-th words of eight particles are one sector. The eight share out the asking, so that all come at once.
    for (Index k = i % 8; k < list.words_each; k += 8) prefetch_near(next_ + std::size_t{k} * list.particles);
    coming_ = *streaming(next_);
  }

  CELLGLASS_HD CandidateMask take() {
    const Span span = walk.take();
    const Index count = span.end - span.begin;
    if (bits_held_ < count) {
      held_ = held_ << 32 | coming_;
      bits_held_ += 32;
      next_ += ++words_ < list_.words_each ? list_.particles : 0;
    }
    coming_ = *streaming(next_);  // even if it is the same word, since a load under a condition is waited for at once
    bits_held_ -= count;
    const std::uint32_t bits = static_cast<std::uint32_t>(held_ >> bits_held_) & low_bits(count);
    listed_ += count_bits(bits);
    return {bits, span.end - 1};
  }

  /// So far.
  CELLGLASS_HD Index listed() const { return listed_; }

  CandidateWalk walk;

 private:
  const Verlet::Masks& list_;
  const std::uint32_t* next_;
  std::uint64_t held_ = 0;
  std::uint32_t coming_ = 0;
  Index bits_held_ = 0, words_ = 0, listed_ = 0;
};

/// The plain way to read it: calls `visit(j)` for each entry, and returns their number.
template <class Visit>
CELLGLASS_HD Index for_each_listed(const Verlet::Masks& list, Index i, Visit visit) {
  MaskReader reader(list, i);
  reader.walk.go_through([&] {
    for (auto [bits, last] = reader.take(); bits != 0; bits ^= 1U << highest_bit(bits)) visit(last - highest_bit(bits));
  });
  return reader.listed();
}

}  // namespace cellglass
