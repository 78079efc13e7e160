#include "engine/search/search.hpp"

#include "engine/core/text.hpp"

namespace cellglass {
namespace {

template <std::size_t index = 0>
Structure make_named(std::string_view name, Particles& particles, const SearchOptions& options) {
  if constexpr (index == std::variant_size_v<Structure>) {
    throw InputError(unknown_name("structure", name, structure_names()));
  } else {
    using Candidate = std::variant_alternative_t<index, Structure>;
    return name == Candidate::name ? Candidate(particles, options) : make_named<index + 1>(name, particles, options);
  }
}

Structure make_structure(Particles& particles, const SearchOptions& options) {
  particles.box().check_cutoff(options.cutoff);
  Settings ranges;
  declare_search_parameters(ranges);
  ranges.set("cell_size", options.cell_size);
  ranges.set("x_subdivisions", options.x_subdivisions);
  ranges.set("skin", options.skin);

  if (options.structure != "auto") return make_named(options.structure, particles, options);
  const bool dense = dense_grid_fits(particles, options.cutoff * options.cell_size);
  return make_named(dense ? Counting::name : Sparse::name, particles, options);
}

template <class... Structures>
std::vector<std::string> names_of(const std::variant<Structures...>* /*tag*/) {
  return {Structures::name...};
}

}  // namespace

std::vector<std::string> structure_names() { return names_of(static_cast<const Structure*>(nullptr)); }

Search::Search(Particles& particles, SearchOptions options)
    : particles_(&particles),
      options_(std::move(options)),
      structure_(make_structure(particles, options_)),
      tallies_(particles.annotate<Tally>("tally")) {}

void Search::fit_to_box() {
  structure_ = make_structure(*particles_, options_);
  box_ = particles_->box();
  use(wanted_);
}

void Search::rebuild() {
  if (box_ != particles_->box()) fit_to_box();
  std::visit([](auto& structure) { structure.build(); }, structure_);
  built_for_ = particles_->arrangement();
}

bool Search::is_built() const {
  if (as<Brute>() != nullptr) return particles_->arrangement() != 0;  // it stores nothing that could go stale
  return built_for_ == particles_->arrangement() && box_ == particles_->box();
}

void Search::check_built() const {
  if (is_built()) return;
  throw Error(built_for_ ? "the particles have been reordered or their box has changed since this search was built, "
                           "perhaps by another search; build it again, or give each search its own Particles"
                         : "this search has not been built; call build() before looking for neighbours");
}

bool Search::recover(const Fault& fault) {
  if (fault.kind == Fault::escape) {
    particles_->refit(4 * options_.cutoff, 0.25);
    fit_to_box();
  } else if (!std::visit([&](auto& structure) { return structure.grow(fault); }, structure_)) {
    return false;
  }
  built_for_.reset();
  return true;
}

void Search::invalidate() {
  if (auto* verlet = std::get_if<Verlet>(&structure_)) verlet->invalidate();
}

void Search::use(Kernels kernels) {
  const Kernels before = this->kernels();
  wanted_ = kernels;
  if (auto* counting = std::get_if<Counting>(&structure_)) counting->use(kernels);
  if (auto* verlet = std::get_if<Verlet>(&structure_)) verlet->use(kernels);
  // The plain cell list reads what the tuned one built, but no other change of kernels leaves a structure to search.
  if (this->kernels() != before && (before == Kernels::plain || as<Verlet>() != nullptr)) built_for_.reset();
}

Kernels Search::kernels() const {
  const bool tuned = (as<Counting>() != nullptr && as<Counting>()->is_tuned()) ||
                     (as<Verlet>() != nullptr && as<Verlet>()->is_tuned());
  return tuned ? Kernels::tuned : Kernels::plain;
}

void Search::build() {
  for (;;) {
    rebuild();
    const Fault fault = particles_->device().take_fault();
    if (!fault) return;
    built_for_.reset();
    if (!recover(fault)) throw Error("a kernel outside the search raised the alarm");
  }
}

const char* Search::structure_name() const {
  return std::visit([](const auto& structure) { return structure.name; }, structure_);
}

std::vector<ArrayInfo> Search::arrays() const {
  return std::visit([](const auto& structure) { return structure.arrays(); }, structure_);
}

Grid Search::grid() const {
  return std::visit([](const auto& structure) { return structure.cells().grid; }, structure_);
}

}  // namespace cellglass
