// A structure with no cells: the points in order of x, and a binary search for the slab within the cutoff.
#pragma once

#include "engine/cellglass.hpp"

namespace example {

using namespace cellglass;

class Sweep {
 public:
  static constexpr const char* name = "sweep";
  static constexpr const char* summary = "The particles are sorted by x, and each tests the slab within its cutoff.";

  struct View {
    const std::uint32_t* xs;  ///< fixed-point, in rising order
    const Index* order;
    Index count;
    std::uint32_t reach;

    /// Unsigned differences wrap, so a periodic axis needs no case of its own.
    template <class Visit>
    CELLGLASS_HD Index for_each_near(const Position& p, Visit visit) const {
      const std::uint32_t from = p.ticks.x - reach;
      Index first = 0;
      for (Index last = count; first < last;) {
        const Index middle = (first + last) / 2;
        xs[middle] < from ? first = middle + 1 : last = middle;
      }
      Index met = 0;
      for (; met < count && xs[(first + met) % count] - from <= std::uint64_t{2} * reach; ++met)
        visit(order[(first + met) % count]);
      return met;
    }

    auto arrays() const { return std::tuple(xs, order); }
  };

  /// "keys": each particle notes its x.
  struct NoteX {
    const Position* positions;
    std::uint32_t* xs;
    Index* indices;

    KernelInfo describe() const { return KernelInfo(StageRole::keys).reads(positions).writes(xs, indices); }
    CELLGLASS_HD void operator()(Index i) const {
      xs[i] = positions[i].ticks.x;
      indices[i] = i;
    }
  };

  Sweep(const IndexedPoints& points, const SearchOptions& options)
      : points_(points),
        share_(options.cutoff / points.box().widths().x),
        keys_(points.device(), "sweep", std::size_t{2} * points.size()),
        values_(points.device(), "sweep", keys_.size()) {}

  void build() {
    const Index n = points_.size();
    launch(points_.device(), {"keys"}, n, NoteX{points_.positions(), keys_.data() + n, values_.data() + n});
    sort(points_.device(), "sort",
         SortArrays<std::uint32_t>{keys_.data() + n, values_.data() + n, keys_.data(), values_.data(), n, 32});
  }

  View view() const {
    const double reach = std::ldexp(share_ * 1.0001, Space(points_.box()).tick_bits(0)) + 2;
    return {keys_.data(), values_.data(), points_.size(), static_cast<std::uint32_t>(std::min(reach, 0x1p31))};
  }

 private:
  IndexedPoints points_;
  double share_;  ///< of the box's width that the cutoff spans
  Buffer<std::uint32_t> keys_;
  Buffer<Index> values_;
};

}  // namespace example
