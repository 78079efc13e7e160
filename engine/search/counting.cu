#include "engine/search/counting.hpp"

#include "engine/containers/associate.hpp"
#include "engine/search/sort_rows.hpp"

namespace cellglass {
namespace {

struct CellOfParticle {
  Grid grid;
  const Position* positions;
  CELLGLASS_HD Index operator()(Index i) const { return grid.index_of(grid.cell_of(positions[i])); }
};

}  // namespace

Counting::Counting(Particles& particles, const SearchOptions& options)
    : particles_(&particles),
      reorder_(options.reorder),
      grid_(dense_grid(particles, options.cutoff, options.cell_size, options.x_subdivisions)),
      cells_(particles.device(), static_cast<Index>(grid_.cell_count()), particles.size()) {
  if (options.kernels == Kernels::tuned && reorder_ && Space(particles.box()).is_upright()) {
    tuned_build_.emplace(particles, grid_, options.cutoff, cells_.view());
  }
  use(options.kernels);
}

void Counting::build() {
  if (builds_tuned()) {
    tuned_build_->build();
    return particles_->note_current_written(false);
  }
  group();
  reorder();
  if (tuned_) tuned_build_->round_positions();
}

void Counting::group() {
  const Position* next = particles_->positions().next;
  associate(particles_->device(), cells_.view(), particles_->size(), CellOfParticle{grid_, next}, sizeof(Position));
  sort_rows(particles_->device(), view(), next);
}

void Counting::reorder(const std::uint32_t* only_if) {
  particles_->reorder(reorder_ ? cells_.view().content : nullptr, only_if);
}

std::vector<ArrayInfo> Counting::arrays() const {
  using enum ArrayInfo::Meaning;
  return {ArrayInfo::of("offsets", cells_.offsets(), cell),
          ArrayInfo::of("content", cells_.content(), number, next_particle)};
}

}  // namespace cellglass
