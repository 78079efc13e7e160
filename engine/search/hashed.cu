#include "engine/search/hashed.hpp"

#include "engine/containers/associate.hpp"
#include "engine/search/sort_rows.hpp"

namespace cellglass {
namespace {

struct BucketOfParticle {
  Hashed::View table;
  const Position* positions;

  const Position* arrays() const { return positions; }
  CELLGLASS_HD Index operator()(Index i) const { return table.key_of(i, positions[i]); }
};

Index buckets_for(Index particles, double each) {
  return static_cast<Index>(clamped(std::ceil(each * particles), 1.0, 0x1p30));
}

}  // namespace

Hashed::Hashed(const IndexedPoints& points, const SearchOptions& options)
    : points_(points),
      reorder_(options.reorder && points.reorderable() != nullptr),
      cutoff_(options.cutoff),
      grid_(points.box(), options.cutoff, options.cutoff * options.cell_size),
      buckets_(points.device(), buckets_for(points.size(), options.buckets), points.size()) {}

void Hashed::build() {
  const Position* next = points_.positions();
  View of_next = view();
  of_next.positions = next;
  associate(points_.device(), buckets_.view(), points_.size(), BucketOfParticle{of_next, next}, sizeof(Position));
  sort_rows(points_.device(), of_next, next);
  points_.reorder(reorder_ ? buckets_.view().content : nullptr);
}

// Rows that are so many cells apart start equally far apart in the table wherever they are, give or take a bucket.
bool Hashed::reads_each_bucket_once() const {
  const Box& box = points_.box();
  Cell apart;
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (box.is_periodic(axis)) return false;
    apart[axis] = static_cast<int>(2.01 * cutoff_ / box.widths()[axis] * grid_.shape()[axis]) + 1;
  }
  const Table rows = table();
  for (int z = 0; z <= apart.z; ++z) {
    for (int y = z == 0 ? 1 : -apart.y; y <= apart.y; ++y) {
      const Index start = rows.bucket_of({0, y, z});
      if (min(start, rows.buckets - start) < static_cast<Index>(apart.x) + 3) return false;
    }
  }
  return true;
}

std::vector<ArrayInfo> Hashed::arrays() const {
  using enum ArrayInfo::Meaning;
  return {ArrayInfo::of("offsets", buckets_.offsets(), number, slot),
          ArrayInfo::of("content", buckets_.content(), slot, next_particle)};
}

StructureInfo Hashed::describe() const {
  static constexpr std::string_view parameters[] = {"cell_size", "buckets"};
  return {.name = name,
          .summary = "A counting sort by a hash of each particle's cell. Cells that collide share a bucket.",
          .parameters = parameters,
          .rows = {{"bucket", "offset", view().runs.content_heading(), false}},
          .buckets = view().buckets};
}

}  // namespace cellglass
