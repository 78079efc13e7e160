// A list of each particle's neighbours out to a skin beyond the cutoff, reused until something has moved half of it.
#pragma once

#include "engine/search/counting.hpp"

namespace cellglass {

class Verlet {
 public:
  static constexpr const char* name = "verlet";

  /// Keys are particles. Offsets are 64 bits wide, since a list can pass 2^32 entries.
  struct View {
    AssociationView<Index, std::uint64_t> list;

    template <class Visit>
    CELLGLASS_HD Index for_each_candidate(Index i, const Position& /*p*/, Visit visit) const {
      const Run<Index> neighbours = list.row(i);
      const auto count = static_cast<Index>(neighbours.size());
      for (Index k = 0; k < count; ++k) visit(neighbours[k]);
      return count;
    }

    CELLGLASS_HD Index keys() const { return list.keys; }
    CELLGLASS_HD static Index key_of(Index i, const Position& /*p*/) { return i; }
    CELLGLASS_HD Run<Index> row(Index key) const { return list.row(key); }
    CELLGLASS_HD const Index* content() const { return list.content; }
  };

  /// In device memory. The device decides when to rebuild, so the host never waits to find out.
  struct State {
    std::uint32_t stale = 1;
    std::uint32_t rebuild_now = 0;
    std::uint32_t age = 0;  ///< steps since the last rebuild
    std::uint32_t rebuilds = 0;
  };

  Verlet(Particles& particles, const SearchOptions& options);

  void build();
  bool grow(const Fault& fault);
  void invalidate() { state_.write({.rebuilds = state_.read().rebuilds}); }
  View view() const { return {list_.view()}; }
  /// As they were at the last rebuild.
  Counting::View cells() const { return cells_.view(); }
  std::vector<NamedArray> arrays() const;

  /// As a length. It is less than was asked for if the periodic box is too small.
  double skin() const { return skin_; }
  const State* state() const { return state_.data(); }
  /// Where each particle was at the last rebuild.
  const Position* anchors() const { return anchors_.data(); }

 private:
  Particles* particles_;
  double cutoff_, skin_;
  Counting cells_;
  Association<Index, std::uint64_t> list_;
  Buffer<Position> anchors_;
  Buffer<State> state_;
};

}  // namespace cellglass
