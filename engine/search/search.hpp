// Neighbour search: any of the structures, behind one interface.
#pragma once

#include <variant>

#include "engine/search/brute.hpp"
#include "engine/search/counting.hpp"
#include "engine/search/neighbourhood.hpp"
#include "engine/search/slots.hpp"
#include "engine/search/sorted.hpp"
#include "engine/search/sparse.hpp"
#include "engine/search/verlet.hpp"

namespace cellglass {

/// To add a structure, name it here. docs/extending.md says what it must have.
using Structure = std::variant<Counting, Slots, Sorted, Sparse, Verlet, Brute>;

std::vector<std::string> structure_names();

using Pair = std::array<ParticleId, 2>;

/// A build puts the particles in its own order, so only the search that was built last can be used. Every query of
/// any other, or of one that has not been built, throws Error.
class Search {
 public:
  /// Builds nothing yet. Throws InputError for bad options, and CapacityError if the structure cannot fit.
  Search(Particles& particles, SearchOptions options);

  /// Queues a rebuild, from the next particles to the current ones. It may raise the alarm.
  void rebuild();
  /// Answers an overflow or an escape, after which the rebuild must run again. False if the fault is another's.
  bool recover(const Fault& fault);
  /// Waits, and makes the next rebuild start from nothing, even if the structure could have been reused.
  void invalidate();
  /// Rebuilds and waits, recovering as often as it takes.
  void build();
  /// Whether it has been built for the particles as they now lie.
  bool is_built() const;
  /// Throws Error, with the cause, if it has not.
  void check_built() const;

  /// Waits, and changes between the kernels that it was made with and the plain ones. Rebuild before searching.
  void use(Kernels kernels);
  /// What it was made with, or last told to use.
  Kernels wanted_kernels() const { return wanted_; }
  /// The kernels that run, which are the plain ones wherever the tuned do not apply.
  Kernels kernels() const;

  /// Queues a neighbour loop that does nothing but leave each particle's tally.
  void count_neighbours(const char* label = "count neighbours") const;
  /// Waits. Each pair once, by id with the lower first, in rising order.
  std::vector<Pair> pairs() const;
  /// Waits. Every neighbour of the particles whose ids are multiples of `stride`, with that particle first.
  std::vector<Pair> neighbours_of_every(Index stride) const;

  Particles& particles() const { return *particles_; }
  const SearchOptions& options() const { return options_; }
  const Structure& structure() const { return structure_; }
  /// The structure if it is of this type, and otherwise null.
  template <class Type>
  const Type* as() const {
    return std::get_if<Type>(&structure_);
  }
  const char* structure_name() const;
  Grid grid() const;
  std::vector<ArrayInfo> arrays() const;
  /// From the last neighbour loop, in the current order.
  Tally* tallies() const { return tallies_; }

  /// Calls `use(neighbours)` with the Neighbours<View> of whichever structure is in use.
  template <class Use>
  void with_neighbours(Use use) const {
    check_built();
    std::visit(
        [&](const auto& structure) {
          use(Neighbours<decltype(structure.view())>{structure.view(), Space(particles_->box()),
                                                     Cutoff(options_.cutoff), particles_->positions().current,
                                                     tallies_});
        },
        structure_);
  }

  /// Calls `use(cells)` with the view of the structure's cells.
  template <class Use>
  void with_cells(Use use) const {
    check_built();
    std::visit([&](const auto& structure) { use(structure.cells()); }, structure_);
  }

  /// As with_neighbours, but through the structure's cells and out to a radius of the caller's. It leaves no tallies.
  template <class Use>
  void with_neighbours_within(double radius, Use use) const {
    const Box& box = particles_->box();
    box.check_cutoff(radius);
    const double strayed = as<Verlet>() != nullptr ? as<Verlet>()->skin() : 0;
    with_cells([&](auto cells) {
      cells.grid = cells.grid.reaching(box, radius + strayed);
      use(Neighbours<decltype(cells)>{cells, Space(box), Cutoff(radius), particles_->positions().current});
    });
  }

 private:
  void fit_to_box();

  Particles* particles_;
  SearchOptions options_;
  Structure structure_;
  Tally* tallies_;
  Kernels wanted_ = options_.kernels;
  Box box_ = particles_->box();             ///< that the structure was made for
  std::optional<std::uint64_t> built_for_;  ///< the particles' arrangement
};

}  // namespace cellglass
