// Makes a SpatialIndex into a structure that Search, the race and the viewer can use. Include it from .cu files.
#pragma once

#include "engine/search/listed.hpp"
#include "engine/search/neighbour_list.hpp"
#include "engine/search/point_index.hpp"

namespace cellglass {
namespace detail {

/// The query at each of the indexed points, without the point itself.
template <class Query>
struct SelfJoin : Query {
  template <class Visit>
  CELLGLASS_HD Tally for_each(Index i, Visit visit) const {
    Tally tally;
    Query::for_each(load(this->positions + i), [&](Index j, Vec3 separation, float squared) {
      if (j == i) return;
      ++tally.neighbours;
      visit(j, separation, squared);
    });
    return tally;
  }
};

template <SpatialIndex Structure>
class ListerOf final : public NeighbourLister {
 public:
  ListerOf(const IndexedPoints& points, const SearchOptions& options)
      : device_(points.device()), index_(points, options) {}

  static std::unique_ptr<NeighbourLister> make(const IndexedPoints& points, const SearchOptions& options) {
    return std::make_unique<ListerOf>(points, options);
  }

  void list(NeighbourListView neighbours) override {
    index_.rebuild();
    list_neighbours(device_, SelfJoin<decltype(index_.query())>{index_.query()}, neighbours);
  }
  bool grow(const Fault& fault) override { return index_.grow(fault); }
  std::vector<ArrayInfo> arrays() const override {
    if constexpr (requires { index_.structure().arrays(); }) {
      return index_.structure().arrays();
    } else {
      return {};
    }
  }

 private:
  Device& device_;
  PointIndex<Structure> index_;
};

}  // namespace detail

template <SpatialIndex Structure>
StructureType structure_type() {
  StructureType type{Structure::name,
                     "Each build lists the neighbours that this index finds, and the loop reads that list.",
                     detail::ListerOf<Structure>::make};
  if constexpr (requires { Structure::summary; }) type.summary = Structure::summary;
  return type;
}

}  // namespace cellglass
