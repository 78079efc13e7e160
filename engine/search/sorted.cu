#include "engine/search/sorted.hpp"

#include "engine/search/sort_rows.hpp"

namespace cellglass {
namespace {

/// "keys": each particle notes how far along the curve its cell lies.
struct MakeCurveKeys {
  Grid grid;
  Curve curve;
  const Position* positions;
  std::uint64_t* keys;
  Index* indices;

  KernelInfo describe() const { return KernelInfo(StageRole::keys).reads(positions).writes(keys, indices); }
  CELLGLASS_HD void operator()(Index i) const {
    keys[i] = curve.key_of(grid.cell_of(positions[i]));
    indices[i] = i;
  }
};

/// "bounds": where the sorted key changes, one cell ends and the next begins.
struct FindBounds {
  Grid grid;
  const Position* positions;
  const std::uint64_t* keys;
  const Index* order;
  Index count;
  Sorted::Bounds* bounds;

  KernelInfo describe() const { return KernelInfo(StageRole::bounds).reads(positions, keys, order).writes(bounds); }
  CELLGLASS_HD void operator()(Index k) const {
    const bool begins = k == 0 || keys[k - 1] != keys[k];
    const bool ends = k + 1 == count || keys[k + 1] != keys[k];
    if (!begins && !ends) return;
    Sorted::Bounds& cell = bounds[grid.index_of(grid.cell_of(positions[order[k]]))];
    if (begins) cell.begin = k;
    if (ends) cell.end = k + 1;
  }
};

}  // namespace

Sorted::Sorted(const IndexedPoints& points, const SearchOptions& options)
    : points_(points),
      reorder_(options.reorder && points.reorderable() != nullptr),
      grid_(dense_grid(points, options.cutoff, options.cell_size)),
      curve_(options.curve, points.box().dimensions, grid_.shape()),
      keys_(points.device(), "curve keys", points.size()),
      sorted_keys_(points.device(), "curve keys", points.size()),
      indices_(points.device(), "content", points.size()),
      order_(points.device(), "content", points.size()),
      bounds_(points.device(), "cell bounds", grid_.cell_count()) {}

void Sorted::build() {
  Device& device = points_.device();
  const Index count = points_.size();
  const Position* next = points_.positions();
  launch(device, {"keys", count * sizeof(Position) + keys_.bytes() + indices_.bytes()}, count,
         MakeCurveKeys{grid_, curve_, next, keys_.data(), indices_.data()});
  sort(device, "sort", {keys_.data(), indices_.data(), sorted_keys_.data(), order_.data(), count, curve_.bits()});
  fill(device, "zero", bounds_.data(), bounds_.size(), {});
  launch(device, {"bounds", keys_.bytes()}, count,
         FindBounds{grid_, next, sorted_keys_.data(), order_.data(), count, bounds_.data()});
  sort_rows(device, view(), next);
  points_.reorder(reorder_ ? order_.data() : nullptr);
}

std::vector<ArrayInfo> Sorted::arrays() const {
  using enum ArrayInfo::Meaning;
  return {ArrayInfo::of("keys", keys_, next_particle),
          ArrayInfo::of("sorted keys", sorted_keys_, slot),
          ArrayInfo::of("content", order_, slot, next_particle),
          {"bounds", bounds_.data(), 2 * bounds_.size(), sizeof(Index), number, slot}};
}

StructureInfo Sorted::describe() const {
  static constexpr std::string_view parameters[] = {"cell_size", "curve"};
  return {.name = name,
          .summary = "A radix sort puts the particles in the order of their cells along a space-filling curve.",
          .parameters = parameters,
          .rows = {{"cell", "begin", view().runs.content_heading(), true}},
          .curve = {{curve_, sorted_keys()}}};
}

}  // namespace cellglass
