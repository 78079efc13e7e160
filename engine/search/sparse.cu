#include "engine/search/sparse.hpp"

#include "engine/containers/associate.hpp"
#include "engine/containers/block_map_kernels.hpp"
#include "engine/search/sort_rows.hpp"

namespace cellglass {
namespace {

/// "insert": each particle offers a count of one to its cell, and the flush adds them up.
struct InsertCounts {
  Grid grid;
  const Position* positions;
  BlockMapView<Index> map;

  KernelInfo describe() const {
    return KernelInfo(StageRole::count)
        .reads(positions)
        .writes(map.pending)
        .order_dependent()
        .updates_atomically(map.tally);
  }
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    map.insert(grid.cell_of(positions[i]), alarm).get<0>() = 1;
  }
};

struct StoredCellOfParticle {
  Sparse::View cells;
  const Position* positions;

  auto arrays() const { return std::tuple(positions, cells.table); }
  CELLGLASS_HD Index operator()(Index i) const { return cells.key_of(i, positions[i]); }
};

}  // namespace

Sparse::Sparse(const IndexedPoints& points, const SearchOptions& options)
    : points_(points),
      reorder_(options.reorder && points.reorderable() != nullptr),
      grid_(points.box(), options.cutoff, options.cutoff * options.cell_size),
      map_(points.device(), points.box().dimensions, {points.size() / 1024 + 8, points.size()}),
      content_(points.device(), "content", points.size()) {}

void Sparse::build() {
  Device& device = points_.device();
  const Index count = points_.size();
  const Position* next = points_.positions();
  const std::size_t bytes = count * sizeof(Position);
  clear(device, map_);
  launch(device, {"insert", 2 * bytes}, count, InsertCounts{grid_, next, map_.view()});
  flush(device, map_, Combine::add);

  // From here on it is a counting sort, over the cells that exist.
  const AssociationView<> cells{map_.view().values, content_.data(), view().keys(), count};
  scan(device, "scan", cells.offsets, map_.values().size());
  launch(device, {"fill", bytes + content_.bytes()}, count,
         FillItems<AssociationView<>, StoredCellOfParticle>{cells, {view(), next}});
  sort_rows(device, view(), next);
  points_.reorder(reorder_ ? content_.data() : nullptr);
}

bool Sparse::grow(const Fault& fault) {
  const BlockMapSize size = map_.size_for(fault);
  if (size.blocks == map_.capacity().blocks) return false;
  map_ = {points_.device(), map_.dimensions(), size};
  return true;
}

std::vector<ArrayInfo> Sparse::arrays() const {
  using enum ArrayInfo::Meaning;
  const BlockTable table = map_.view().table;
  return {{"block keys", table.block_keys, table.capacity, sizeof(std::uint64_t), number, number},
          ArrayInfo::of("offsets", map_.values(), number, slot),
          ArrayInfo::of("content", content_, slot, next_particle)};
}

StructureInfo Sparse::describe() const {
  static constexpr std::string_view parameters[] = {"cell_size"};
  return {.name = name,
          .summary = "A counting sort over the cells of occupied blocks alone, which a hash table finds.",
          .parameters = parameters,
          .rows = {{"place", "offset", view().runs.content_heading(), true}},
          .blocks = {{view().table.count, map_.bytes()}}};
}

}  // namespace cellglass
