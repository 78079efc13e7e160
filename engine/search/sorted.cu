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

Sorted::Sorted(Particles& particles, const SearchOptions& options)
    : particles_(&particles),
      reorder_(options.reorder),
      grid_(dense_grid(particles, options.cutoff, options.cell_size)),
      curve_(options.curve, particles.box().dimensions, grid_.shape()),
      keys_(particles.device(), "curve keys", particles.size()),
      sorted_keys_(particles.device(), "curve keys", particles.size()),
      indices_(particles.device(), "content", particles.size()),
      order_(particles.device(), "content", particles.size()),
      bounds_(particles.device(), "cell bounds", grid_.cell_count()) {}

void Sorted::build() {
  Device& device = particles_->device();
  const Index count = particles_->size();
  const Position* next = particles_->positions().next;
  launch(device, {"keys", count * sizeof(Position) + keys_.bytes() + indices_.bytes()}, count,
         MakeCurveKeys{grid_, curve_, next, keys_.data(), indices_.data()});
  sort(device, "sort", {keys_.data(), indices_.data(), sorted_keys_.data(), order_.data(), count, curve_.bits()});
  fill(device, "zero", bounds_.data(), bounds_.size(), {});
  launch(device, {"bounds", keys_.bytes()}, count,
         FindBounds{grid_, next, sorted_keys_.data(), order_.data(), count, bounds_.data()});
  sort_rows(device, view(), next);
  particles_->reorder(reorder_ ? order_.data() : nullptr);
}

std::vector<ArrayInfo> Sorted::arrays() const {
  using enum ArrayInfo::Meaning;
  return {ArrayInfo::of("keys", keys_, next_particle),
          ArrayInfo::of("sorted keys", sorted_keys_, number),
          ArrayInfo::of("content", order_, number, next_particle),
          {"bounds", bounds_.data(), 2 * bounds_.size(), sizeof(Index), number, number}};
}

}  // namespace cellglass
