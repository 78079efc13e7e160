// The cell list made by count, scan and fill: an association from cells to particles.
#pragma once

#include <optional>

#include "engine/containers/association.hpp"
#include "engine/search/cell_runs.hpp"
#include "engine/search/index.hpp"
#include "engine/search/skin_watch.hpp"
#include "engine/search/tuned_build.hpp"

namespace cellglass {

class Counting {
 public:
  static constexpr const char* name = "counting";

  struct View {
    Grid grid;
    const std::uint32_t* offsets;
    CellRuns runs;

    /// Calls `visit(begin, end)` with the entries of each run of cells near p. Cells along x are adjacent in memory, so
    /// a run of them is one loop.
    template <class Visit>
    CELLGLASS_HD void for_each_span(const Position& p, Visit visit) const {
      grid.for_each_run(p, [&](Cell first, int length) {
        const Index key = grid.index_of(first);
        visit(offsets[key], offsets[key + length]);
      });
    }
    template <class Visit>
    CELLGLASS_HD Index for_each_near(const Position& p, Visit visit) const {
      Index candidates = 0;
      for_each_span(p, [&](Index begin, Index end) { candidates += runs.visit(begin, end, visit); });
      return candidates;
    }
    template <class Visit>
    CELLGLASS_HD Index for_each_candidate(Index /*i*/, const Position& p, Visit visit) const {
      return for_each_near(p, visit) - 1;
    }

    template <class Visit>
    CELLGLASS_HD void for_each_member(Index key, Visit visit) const {
      runs.visit(offsets[key], offsets[key + 1], visit);
    }

    CELLGLASS_HD Index keys() const { return static_cast<Index>(grid.cell_count()); }
    CELLGLASS_HD Index key_of(Index /*i*/, const Position& p) const { return grid.index_of(grid.cell_of(p)); }
    CELLGLASS_HD Cell cell_at(Index key) const { return grid.cell_at(key); }
    CELLGLASS_HD StridedSpan<Index> row(Index key) const { return runs.row(offsets[key], offsets[key + 1]); }
    CELLGLASS_HD const Index* content() const { return runs.content; }

    auto arrays() const { return std::tuple(offsets, runs.content); }
    RowLayout layout() const { return RowLayout::from_offsets(offsets, keys()); }
  };

  Counting(const IndexedPoints& points, const SearchOptions& options);

  void build();
  /// The two halves of the plain build, for the structures that rest on this one.
  void group();
  void reorder(const std::uint32_t* only_if = nullptr);

  /// See Search::pass_twice.
  void pass_twice(const std::function<void(const PassWatch&)>& pass);
  void invalidate();

  static bool grow(const Fault& /*fault*/) { return false; }
  View view() const { return {grid_, cells_.view().offsets, {cells_.view().content, reorder_}}; }
  View cells() const { return view(); }
  std::vector<ArrayInfo> arrays() const;
  StructureInfo describe() const;

  /// Only a structure that was made tuned can go back to being so. It takes effect at the next build.
  void use(Kernels kernels) { tuned_ = kernels == Kernels::tuned && tuned_build_; }
  void select(Kernels kernels) { use(kernels); }
  bool is_tuned() const { return tuned_; }
  /// Rows can be sorted only before the particles move into them, which the tuned build leaves no room for.
  bool builds_tuned() const { return tuned_ && !points_.device().options().deterministic; }
  /// For the tuned neighbour loop.
  const Sieve& sieve() const { return tuned_build_->sieve(); }

 private:
  IndexedPoints points_;
  bool reorder_;
  Grid grid_;
  Association<> cells_;
  std::optional<TunedBuild> tuned_build_;
  bool tuned_ = false;
};

}  // namespace cellglass
