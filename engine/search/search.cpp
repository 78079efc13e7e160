#include "engine/search/search.hpp"

#include "engine/core/text.hpp"
#include "engine/search/choice.hpp"

namespace cellglass {
namespace {

std::vector<StructureType> listed_in(const SearchOptions& options) {
  std::vector<StructureType> types = listed_structures();
  types.insert(types.end(), options.structures.begin(), options.structures.end());
  return types;
}

template <std::size_t index = 0>
Structure make_named(std::string_view name, Particles& particles, const SearchOptions& options) {
  using Candidate = std::variant_alternative_t<index, Structure>;
  static_assert(SearchStructure<Candidate>);
  if constexpr (std::is_same_v<Candidate, Listed>) {
    for (const StructureType& type : listed_in(options)) {
      if (name == type.name) return Listed(type, particles, options);
    }
    throw InputError(unknown_name("structure", name, structure_names(options)));
  } else {
    static_assert(SpatialIndex<Candidate>);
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
  ranges.set("buckets", options.buckets);

  if (options.structure != "auto") return make_named(options.structure, particles, options);
  const Circumstances given{particles.box(), particles.size(), options.cutoff * options.cell_size,
                            particles.device().is_gpu()};
  return make_named(choose_structure(given), particles, options);
}

template <std::size_t... indices>
std::vector<std::string> names_of(std::index_sequence<indices...> /*tag*/) {
  return {std::variant_alternative_t<indices, Structure>::name...};
}

}  // namespace

std::vector<std::string> structure_names() { return structure_names({}); }

std::vector<std::string> structure_names(const SearchOptions& options) {
  std::vector<std::string> names = names_of(std::make_index_sequence<std::variant_size_v<Structure> - 1>());
  for (const StructureType& type : listed_in(options)) names.emplace_back(type.name);
  return names;
}

Search::Search(Particles& particles, SearchOptions options)
    : particles_(&particles),
      options_(std::move(options)),
      structure_(make_structure(particles, options_)),
      tallies_(declare_tallies(particles)) {}

Tally* declare_tallies(Particles& particles) {
  return particles.annotate<Tally>(
      "tally", ColumnList{ColumnInfo::of<std::int32_t>("neighbours"),
                          ColumnInfo::of<std::int32_t>("candidates", "", offsetof(Tally, candidates))});
}

void Search::fit_to_box() {
  structure_ = make_structure(*particles_, options_);
  box_ = particles_->box();
  use(wanted_);
}

void Search::rebuild() {
  if (box_ != particles_->box()) fit_to_box();
  std::visit([&](auto& structure) { particles_->device().scoped(structure.name, [&] { structure.build(); }); },
             structure_);
  built_for_ = particles_->arrangement();
}

bool Search::can_pass_twice() const {
  const Box& box = particles_->box();
  const auto is_open = [&](int axis) { return axis < box.dimensions && box.boundaries[axis] == Boundary::open; };
  return describe().build_kernels == Kernels::tuned &&
         (as<Verlet>() == nullptr || !(is_open(0) || is_open(1) || is_open(2)));
}

void Search::pass_twice(const std::function<void(const PassWatch&)>& pass) {
  const auto pass_over_built = [&](const PassWatch& watch) {
    built_for_ = particles_->arrangement();
    pass(watch);
  };
  auto* verlet = std::get_if<Verlet>(&structure_);
  verlet != nullptr ? verlet->pass_twice(pass_over_built) : std::get<Counting>(structure_).pass_twice(pass_over_built);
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
  std::visit(
      [](auto& structure) {
        if constexpr (requires { structure.invalidate(); }) structure.invalidate();
      },
      structure_);
}

void Search::select(Kernels kernels) {
  std::visit(
      [&](auto& structure) {
        if constexpr (requires { structure.select(kernels); }) structure.select(kernels);
      },
      structure_);
}

void Search::use(Kernels kernels) {
  const Kernels before = this->kernels();
  wanted_ = kernels;
  select(kernels);
  invalidate();
  // The plain cell list reads what the tuned one built, but no other change of kernels leaves a structure to search.
  if (this->kernels() != before && (before == Kernels::plain || describe().skin)) built_for_.reset();
}

Stages Search::record_plainly(const std::function<void()>& code) {
  select(Kernels::plain);
  try {
    Stages stages = particles_->device().record(std::cref(code));
    select(wanted_);
    return stages;
  } catch (...) {
    select(wanted_);
    throw;
  }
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

StructureInfo Search::describe() const {
  return std::visit([](const auto& structure) { return structure.describe(); }, structure_);
}

std::vector<ArrayInfo> Search::arrays() const {
  return std::visit([](const auto& structure) { return structure.arrays(); }, structure_);
}

Grid Search::grid() const {
  return std::visit([](const auto& structure) { return structure.cells().grid; }, structure_);
}

}  // namespace cellglass
