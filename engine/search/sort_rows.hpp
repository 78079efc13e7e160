// Deterministic mode's extra stage. Atomics fill a row in any order, and float sums depend on the order of their terms.
#pragma once

#include "engine/device/launch.hpp"
#include "engine/space/position.hpp"

namespace cellglass {

/// "sort rows": one thread heap-sorts each row by id, so that its order depends on the particles alone.
template <class View>
struct SortRows {
  View view;
  const Position* positions;

  KernelInfo describe() const
    requires requires { view.layout(); }
  {
    return KernelInfo(StageRole::sort, "sort rows")
        .updates(view.content())
        .compared({.rows = view.layout()})
        .reads(view, positions);
  }
  CELLGLASS_HD void operator()(Index key) const {
    const StridedSpan<Index> row = view.row(key);
    for (std::size_t k = row.size() / 2; k > 0; --k) sink(row, row.size(), k - 1, row[k - 1]);
    for (std::size_t size = row.size(); size > 1; --size) {
      const Index last = row[size - 1];
      row[size - 1] = row[0];
      sink(row, size - 1, 0, last);
    }
  }

  CELLGLASS_HD void sink(StridedSpan<Index> heap, std::size_t size, std::size_t hole, Index entry) const {
    for (std::size_t child = 2 * hole + 1; child < size; hole = child, child = 2 * hole + 1) {
      if (child + 1 < size && positions[heap[child]].id < positions[heap[child + 1]].id) ++child;
      if (positions[heap[child]].id < positions[entry].id) break;
      heap[hole] = heap[child];
    }
    heap[hole] = entry;
  }
};

/// `positions` is the array that the rows index.
template <class View>
void sort_rows(Device& device, const View& view, const Position* positions) {
  if (device.options().deterministic) launch(device, {"sort rows"}, view.keys(), SortRows<View>{view, positions});
}

}  // namespace cellglass
