// An index on its own, and the query for all within its cutoff of any point.
#pragma once

#include "engine/core/errors.hpp"
#include "engine/search/index.hpp"
#include "engine/search/neighbourhood.hpp"
#include "engine/search/tree.hpp"

namespace cellglass {

/// It goes into a kernel by value. The index offers candidates, and the one distance test decides.
template <IndexView View>
struct RadiusQuery {
  View index;
  Space space;
  Cutoff cutoff;
  const Position* positions;

  /// Calls `visit(j, separation, distance_squared)` for each point j within the cutoff of `centre`, which must lie in
  /// the box. The separation points from j to the centre.
  template <class Visit>
  CELLGLASS_HD Tally for_each(const Position& centre, Visit visit) const {
    Tally tally;
    tally.candidates = static_cast<std::int32_t>(index.for_each_near(centre, [&](Index j) {
      const Vec3 separation = space.separation(centre, load(positions + j));
      const float squared = Cutoff::distance_squared(separation);
      if (!cutoff.admits(squared)) return;
      ++tally.neighbours;
      visit(j, separation, squared);
    }));
    return tally;
  }

  auto arrays() const { return std::tuple(index, positions); }
};

template <SpatialIndex Structure>
class PointIndex {
 public:
  /// Builds nothing yet. Throws InputError if the cutoff does not suit the box.
  PointIndex(const IndexedPoints& points, const SearchOptions& options)
      : points_(points), cutoff_(checked(points, options.cutoff)), structure_(points, options) {}

  /// Queues a build, which may raise the alarm.
  void rebuild() { structure_.build(); }
  /// Answers an overflow, after which the build must run again. False if the fault is another's.
  bool grow([[maybe_unused]] const Fault& fault) {
    if constexpr (requires { structure_.grow(fault); }) {
      return structure_.grow(fault);
    } else {
      return false;
    }
  }
  /// Builds and waits, growing as often as it takes.
  void build() {
    for (;;) {
      rebuild();
      const Fault fault = points_.device().take_fault();
      if (!fault) return;
      if (!grow(fault)) throw Error("a kernel outside the index raised the alarm");
    }
  }

  /// Valid from a build until the points move or the next build.
  auto query() const {
    const auto view = [&] {
      if constexpr (HasCells<Structure> && !std::is_same_v<Structure, Tree>) {
        return structure_.cells();
      } else {
        return structure_.view();
      }
    }();
    return RadiusQuery<std::remove_const_t<decltype(view)>>{view, Space(points_.box()), Cutoff(cutoff_),
                                                            points_.reordered()};
  }

  const Structure& structure() const { return structure_; }

 private:
  static double checked(const IndexedPoints& points, double cutoff) {
    points.box().check_cutoff(cutoff);
    return cutoff;
  }

  IndexedPoints points_;
  double cutoff_;
  Structure structure_;
};

}  // namespace cellglass
