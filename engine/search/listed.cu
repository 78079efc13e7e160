#include "engine/search/listed.hpp"

#include "engine/core/registered.hpp"
#include "engine/search/sort_rows.hpp"

namespace cellglass {

std::vector<StructureType> listed_structures() {
  return {
      // A line such as CELLGLASS_REGISTERED(StructureType, sweep_structure), for each.
  };
}

Listed::Listed(const StructureType& type, Particles& particles, const SearchOptions& options)
    : name(type.name),
      summary_(type.summary),
      particles_(&particles),
      grid_(particles.box(), options.cutoff, HUGE_VAL),
      lister_(type.make(IndexedPoints::fixed(particles), options)),
      list_(particles.device(), particles.size(), 0, {"list offsets", "list content"}) {}

void Listed::build() {
  particles_->reorder(nullptr);
  lister_->list(list_.view());
  sort_rows(particles_->device(), view(), particles_->positions().current);
}

std::vector<ArrayInfo> Listed::arrays() const {
  using enum ArrayInfo::Meaning;
  std::vector<ArrayInfo> all = lister_->arrays();
  all.push_back(ArrayInfo::of("list offsets", list_.offsets(), current_particle, slot));
  all.push_back(ArrayInfo::of("list", list_.content(), slot, current_particle));
  return all;
}

StructureInfo Listed::describe() const {
  return {.name = name,
          .summary = summary_,
          .has_cells = false,
          .rows = {{"index", "offset", "list: indices in memory", false}}};
}

}  // namespace cellglass
