#include "engine/search/counting.hpp"

#include "engine/containers/associate.hpp"
#include "engine/search/settle.hpp"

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
      grid_(dense_grid(particles, options.cutoff, options.cell_size, options.cell_slices)),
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
  const Position* staged = particles_->positions().staged;
  associate(particles_->device(), cells_.view(), particles_->size(), CellOfParticle{grid_, staged}, sizeof(Position));
  settle(particles_->device(), view(), staged);
}

void Counting::reorder(const std::uint32_t* only_if) {
  particles_->reorder(reorder_ ? cells_.view().content : nullptr, only_if);
}

std::vector<NamedArray> Counting::arrays() const {
  using enum NamedArray::Meaning;
  return {NamedArray::of("offsets", cells_.offsets(), cell),
          NamedArray::of("content", cells_.content(), number, staged_particle)};
}

}  // namespace cellglass
