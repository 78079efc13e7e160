// Neighbour search: the self-join over any of the structures, which also keeps the particles in its order.
#pragma once

#include <variant>

#include "engine/search/brute.hpp"
#include "engine/search/counting.hpp"
#include "engine/search/hashed.hpp"
#include "engine/search/listed.hpp"
#include "engine/search/neighbourhood.hpp"
#include "engine/search/slots.hpp"
#include "engine/search/sorted.hpp"
#include "engine/search/sparse.hpp"
#include "engine/search/tree.hpp"
#include "engine/search/verlet.hpp"

namespace cellglass {

/// Each is a SearchStructure. Listed, which comes last, stands for any other index.
using Structure = std::variant<Counting, Slots, Sorted, Sparse, Verlet, Brute, Hashed, Tree, Listed>;

/// The engine's own and, given options, those that they add.
std::vector<std::string> structure_names();
std::vector<std::string> structure_names(const SearchOptions& options);

/// The attribute "tally", which every neighbour loop writes: the columns "neighbours" and "candidates".
Tally* declare_tallies(Particles& particles);

using Pair = std::array<ParticleId, 2>;

/// A build puts the particles in its own order, so only the search that was built last can be used. Every query of
/// any other, or of one that has not been built, throws Error.
class Search {
 public:
  /// Builds nothing yet. Throws InputError for bad options, and CapacityError if the structure cannot fit.
  Search(Particles& particles, SearchOptions options);

  /// Queues a rebuild, from the particles' next copy to their current one. It may raise the alarm.
  void rebuild();
  /// Whether pass_twice() can be used: it takes tuned kernels, and for a list, a box that nothing can leave.
  bool can_pass_twice() const;
  /// For steps that nobody observes. Twice over, it calls `pass`, which must queue a neighbour loop that also moves the
  /// particles from their current copy to their next and tells the watch of each, and then queues a rebuild.
  void pass_twice(const std::function<void(const PassWatch&)>& pass);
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
  /// Records what `code` would launch with the plain kernels, and leaves the search as it was.
  Stages record_plainly(const std::function<void()>& code);
  /// What it was made with, or last told to use.
  Kernels wanted_kernels() const { return wanted_; }
  /// The kernels that run, which are the plain ones wherever the tuned do not apply.
  Kernels kernels() const { return describe().query_kernels; }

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
  StructureInfo describe() const;
  const char* structure_name() const { return describe().name; }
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

  /// As with_neighbours, but through the structure's cells or tree, and out to a radius of the caller's. It leaves no
  /// tallies.
  template <class Use>
  void with_neighbours_within(double radius, Use use) const {
    particles_->box().check_cutoff(radius);
    with_neighbours_unchecked(radius, use);
  }

  /// The same, for a radius that may pass half a periodic box. Only the nearest image of each neighbour is found.
  template <class Use>
  void with_neighbours_unchecked(double radius, Use use) const {
    check_built();
    const Box& box = particles_->box();
    const auto use_view = [&]<class View>(const View& view) {
      use(Neighbours<View>{view, Space(box), Cutoff(radius), particles_->positions().current});
    };
    if (const Tree* tree = as<Tree>()) return use_view(tree->view().reaching(radius));
    with_cells([&](auto cells) {
      cells.grid = cells.grid.reaching(box, radius + describe().slack());
      use_view(cells);
    });
  }

 private:
  void fit_to_box();
  void select(Kernels kernels);

  Particles* particles_;
  SearchOptions options_;
  Structure structure_;
  Tally* tallies_;
  Kernels wanted_ = options_.kernels;
  Box box_ = particles_->box();             ///< that the structure was made for
  std::optional<std::uint64_t> built_for_;  ///< the particles' arrangement
};

}  // namespace cellglass
