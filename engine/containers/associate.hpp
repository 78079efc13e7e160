// Zero, count, scan, fill: a counting sort that groups items by key, with no wait on the host.
#pragma once

#include "engine/containers/association.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {

/// "count": each item adds one to its key's counter.
template <class View, class KeyOf>
struct CountItems {
  View association;
  KeyOf key_of;

  KernelInfo describe() const {
    return KernelInfo(StageRole::count).reads(key_of).updates_atomically(association.offsets);
  }
  CELLGLASS_HD void operator()(Index item) const {
    const Index key = key_of(item);
    if (key != no_index) association.count(key);
  }
};

/// "fill": the scan left each counter at the end of its row. Each item steps it back by one and takes that place,
/// so when all have done so, the counters are the starts of the rows.
template <class View, class KeyOf>
struct FillItems {
  View association;
  KeyOf key_of;

  KernelInfo describe() const {
    return KernelInfo(StageRole::fill)
        .reads(key_of)
        .updates_atomically(association.offsets)
        .writes(association.content)
        .as_sets(association.layout());
  }
  CELLGLASS_HD void operator()(Index item, Alarm alarm) const {
    const Index key = key_of(item);
    if (key != no_index && !association.fill(key, item)) alarm.overflow(association.offsets, association.needed());
  }
};

template <class View>
struct AddCounts {
  View to, from;
  CELLGLASS_HD void operator()(Index key) const { to.offsets[key] += from.offsets[key]; }
};

/// Queues the grouping of items 0 to `items` - 1 by `key_of(item)`. An item whose key is no_index is left out.
/// `key_bytes` is what `key_of` reads for one item.
template <class Value, class Counter, class KeyOf>
void associate(Device& device, AssociationView<Value, Counter> association, Index items, KeyOf key_of,
               std::size_t key_bytes = sizeof(Index)) {
  using View = AssociationView<Value, Counter>;
  const std::size_t counters = std::size_t{association.keys} + 1;
  const std::size_t counting = items * key_bytes + counters * sizeof(Counter);
  fill(device, "zero", association.offsets, counters, 0);
  launch(device, {"count", counting}, items, CountItems<View, KeyOf>{association, key_of});
  scan(device, "scan", association.offsets, counters);
  launch(device, {"fill", counting + items * sizeof(Value)}, items, FillItems<View, KeyOf>{association, key_of});
}

/// The same for an owner, which waits, and grows and tries again if the content was too small.
template <class Value, class Counter, class KeyOf>
void associate_and_grow(Device& device, Association<Value, Counter>& association, Index items, KeyOf key_of) {
  do {
    associate(device, association.view(), items, key_of);
  } while (association.grow(device.take_fault()));
}

/// Queues the addition of counts gathered elsewhere, such as in an association that only counts. Call it before the
/// scan.
template <class View>
void merge_counts(Device& device, View to, View from) {
  launch(device, {"merge counts"}, to.keys, AddCounts<View>{to, from});
}

}  // namespace cellglass
