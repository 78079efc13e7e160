#include "engine/search/counting.hpp"

#include "engine/containers/associate.hpp"
#include "engine/search/sort_rows.hpp"

namespace cellglass {
namespace {

struct CellOfParticle {
  Grid grid;
  const Position* positions;

  const Position* arrays() const { return positions; }
  CELLGLASS_HD Index operator()(Index i) const { return grid.index_of(grid.cell_of(positions[i])); }
};

}  // namespace

Counting::Counting(const IndexedPoints& points, const SearchOptions& options)
    : points_(points),
      reorder_(options.reorder && points.reorderable() != nullptr),
      grid_(dense_grid(points, options.cutoff, options.cell_size, options.x_subdivisions)),
      cells_(points.device(), static_cast<Index>(grid_.cell_count()), points.size()) {
  if (options.kernels == Kernels::tuned && reorder_) {
    tuned_build_.emplace(*points.reorderable(), grid_, options.cutoff, cells_.view());
  }
  use(options.kernels);
}

void Counting::build() {
  if (builds_tuned()) {
    points_.device().scoped("tuned", [&] { tuned_build_->build(); });
    return points_.reorderable()->note_current_written(false);
  }
  group();
  reorder();
  if (tuned_) tuned_build_->round_positions();
}

void Counting::pass_twice(const std::function<void(const PassWatch&)>& pass) {
  for (int turn = 0; turn < 2; ++turn) {
    pass({.grid = grid_, .counts = tuned_build_->counts()});
    tuned_build_->scan_and_scatter();
    points_.reorderable()->note_current_written(false);
  }
}

void Counting::invalidate() {
  if (tuned_build_) tuned_build_->forget_counts();
}

void Counting::group() {
  const Position* next = points_.positions();
  associate(points_.device(), cells_.view(), points_.size(), CellOfParticle{grid_, next}, sizeof(Position));
  sort_rows(points_.device(), view(), next);
}

void Counting::reorder(const std::uint32_t* only_if) {
  points_.reorder(reorder_ ? cells_.view().content : nullptr, only_if);
}

std::vector<ArrayInfo> Counting::arrays() const {
  using enum ArrayInfo::Meaning;
  return {ArrayInfo::of("offsets", cells_.offsets(), cell, slot),
          ArrayInfo::of("content", cells_.content(), slot, next_particle)};
}

StructureInfo Counting::describe() const {
  static constexpr std::string_view parameters[] = {"cell_size", "x_subdivisions", "kernels"};
  return {.name = name,
          .summary =
              "Counting builds two arrays. Each particle adds one to its cell's counter, a prefix sum turns the "
              "counters into offsets, and each particle then takes a slot in the content.",
          .parameters = parameters,
          .build_kernels = builds_tuned() ? Kernels::tuned : Kernels::plain,
          .query_kernels = tuned_ ? Kernels::tuned : Kernels::plain,
          .rows = {{"cell", "offset", view().runs.content_heading(), true}}};
}

}  // namespace cellglass
