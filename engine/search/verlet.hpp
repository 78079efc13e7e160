// A list of each particle's neighbours out to a skin beyond the cutoff, reused until something has moved half of it.
#pragma once

#include "engine/search/counting.hpp"
#include "engine/search/skin_watch.hpp"

namespace cellglass {

class Verlet {
 public:
  static constexpr const char* name = "verlet";
  /// A row of the table is padded with its own particle to a multiple of this.
  static constexpr Index row_unit = 4;

  /// Keys are particles. The plain list is an association, whose offsets are 64 bits wide since it can pass 2^32
  /// entries. The tuned one is a slot table: slot-major on a GPU, so that a warp reads its k-th entries together.
  struct View {
    Index particles;
    Index* entries;
    const std::uint64_t* offsets;  ///< null in a table
    const Index* counts;
    Index row_stride, entry_stride;

    CELLGLASS_HD Index* first_of(Index key) const { return entries + std::size_t{key} * row_stride; }

    template <class Visit>
    CELLGLASS_HD Index for_each_candidate(Index i, const Position& /*p*/, Visit visit) const {
      const StridedSpan<Index> neighbours = row(i);
      const auto count = static_cast<Index>(neighbours.size());
      for (Index k = 0; k < count; ++k) visit(neighbours[k]);
      return count;
    }

    CELLGLASS_HD Index keys() const { return particles; }
    CELLGLASS_HD static Index key_of(Index i, const Position& /*p*/) { return i; }
    CELLGLASS_HD StridedSpan<Index> row(Index key) const {
      if (offsets != nullptr) return {entries + offsets[key], offsets[key + 1] - offsets[key]};
      return {first_of(key), counts[key], entry_stride};
    }
    CELLGLASS_HD const Index* content() const { return entries; }

    auto arrays() const { return std::tuple(offsets, counts, entries); }
    RowLayout layout() const {
      if (offsets != nullptr) return RowLayout::from_offsets(offsets, particles);
      return {.rows = particles, .ends = counts, .row_stride = row_stride, .entry_stride = entry_stride};
    }
  };

  /// The other tuned form, which mask_list.hpp explains. A warp's k-th words are adjacent.
  struct Masks {
    Counting::View cells;
    const Position* anchors;
    std::uint32_t* words;
    Index particles, words_each;

    auto arrays() const { return std::tuple(cells, anchors, words); }
  };
  /// The most that any particle has needed of the masks, and would need of a table.
  struct MaskNeeds {
    Index words, entries;
    std::uint32_t table_is_stale;
  };

  using State = ListState;

  Verlet(const IndexedPoints& points, const SearchOptions& options);

  void build();
  /// See Search::pass_twice.
  void pass_twice(const std::function<void(const PassWatch&)>& pass);
  bool grow(const Fault& fault);
  void invalidate() { state_.write({.rebuilds = state_.read().rebuilds}); }
  /// A list that is kept as masks is also written out as a table, by queued kernels, for whoever asks for this.
  View view() const;
  bool has_masks() const { return cells_.is_tuned() && needs_.size() > 0; }
  Masks masks() const { return {cells_.view(), anchors_.data(), words_.data(), points_.size(), words_each_}; }
  /// As they were at the last rebuild.
  Counting::View cells() const { return cells_.view(); }
  std::vector<ArrayInfo> arrays() const;
  StructureInfo describe() const;

  /// Waits. As for `counting`; the list is empty or stale until the next build.
  void use(Kernels kernels);
  /// Only changes what is launched, for listing stages that will not run.
  void select(Kernels kernels) { cells_.use(kernels); }
  bool is_tuned() const { return has_masks() || (cells_.is_tuned() && table_); }

  /// As a length. It is less than was asked for if the periodic box is too small.
  double skin() const { return skin_; }
  const State* state() const { return state_.data(); }
  /// Where each particle was at the last rebuild.
  const Position* anchors() const { return anchors_.data(); }

 private:
  SkinWatch watch(std::uint32_t* flag) const;
  void check_skin(bool also_copy);
  void build_plain();
  void rebuild_tuned(const std::uint32_t* only_if, bool is_unobserved);
  void grow_masks();
  View table_view() const;
  SlotTable<> make_table(Index slots) const;

  IndexedPoints points_;
  double cutoff_, skin_;
  Counting cells_;
  Association<Index, std::uint64_t> list_;
  mutable std::optional<SlotTable<>> table_;
  Buffer<std::uint32_t> words_;
  Buffer<MaskNeeds> needs_;  ///< empty unless the list is kept as masks
  Index words_each_ = 0, most_entries_ = 0;
  Buffer<Position> anchors_;
  Buffer<State> state_;
};

}  // namespace cellglass
