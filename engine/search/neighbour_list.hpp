// Count, scan and fill again, to write every particle's neighbours down as a list.
#pragma once

#include "engine/containers/association.hpp"
#include "engine/device/launch.hpp"
#include "engine/space/position.hpp"

namespace cellglass::detail {

using NeighbourListView = AssociationView<Index, std::uint64_t>;

/// "count list": each particle counts those that belong in its row.
template <class Loop>
struct CountList {
  Loop neighbours;
  NeighbourListView list;

  KernelInfo describe() const { return KernelInfo(StageRole::count).reads(neighbours).writes(list.offsets); }
  CELLGLASS_HD void operator()(Index i) const {
    if (i == 0) list.offsets[list.keys] = 0;
    list.offsets[i] = neighbours.for_each(i, [](Index /*j*/, Vec3 /*separation*/, float /*squared*/) {}).neighbours;
  }
};

/// "fill list": it makes the same search again, and writes its row backwards from the end that the scan gave it.
template <class Loop>
struct FillList {
  Loop neighbours;
  NeighbourListView list;
  Position* anchors;

  KernelInfo describe() const {
    return KernelInfo(StageRole::fill)
        .reads(neighbours)
        .updates(list.offsets)
        .only_first(list.keys)
        .writes(list.content)
        .as_sets(list.layout())
        .writes(anchors);
  }
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    if (list.needed() > list.capacity) {
      if (i == 0) alarm.overflow(list.offsets, list.needed());
      return;
    }
    std::uint64_t place = list.offsets[i];
    neighbours.for_each(i, [&](Index j, Vec3 /*separation*/, float /*squared*/) { list.content[--place] = j; });
    list.offsets[i] = place;
    if (anchors != nullptr) anchors[i] = neighbours.positions[i];
  }
};

/// Queues the three. `anchors`, if given, gets each particle's position.
template <class Loop>
void list_neighbours(Device& device, const Loop& neighbours, NeighbourListView list, Position* anchors = nullptr) {
  launch(device, {"count list"}, list.keys, CountList<Loop>{neighbours, list});
  scan(device, "scan", list.offsets, std::size_t{list.keys} + 1);
  launch(device, {"fill list"}, list.keys, FillList<Loop>{neighbours, list, anchors});
}

}  // namespace cellglass::detail
