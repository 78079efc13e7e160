// What the neighbour loop asks of memory, worked out from the indices that it really visits.
#include "engine/analysis/summary.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

constexpr Index lanes = 32;
constexpr Index most_warps = 24;
constexpr Index most_loads = 640;  ///< of one warp
constexpr Index sector_bytes = 32;

/// The sectors that one lane reads for one candidate, counted from 1. Zero means that it reads none.
struct Load {
  std::uint32_t position, index;
};

/// Structures pass an index that they read from memory as a reference to it, and one that they counted as a value.
struct NoteLoads {
  Load* loads;
  Index* count;
  const Index* content;

  CELLGLASS_HD void operator()(Index&& j) const { note(j, 0); }
  CELLGLASS_HD void operator()(const Index& j) const { note(j, (&j - content) * sizeof(Index) / sector_bytes + 1); }

  CELLGLASS_HD void note(Index j, std::size_t index_sector) const {
    if (*count == most_loads) return;
    loads[std::size_t{(*count)++} * lanes] = {j / (sector_bytes / Index{sizeof(Position)}) + 1,
                                              static_cast<std::uint32_t>(index_sector)};
  }
};

template <class View>
struct RecordLane {
  Neighbours<View> neighbours;
  Index particles, warp_stride;
  Load* loads;  ///< [warp][load][lane]

  CELLGLASS_HD void operator()(Index thread) const {
    const Index warp = thread / lanes;
    const Index i = warp * warp_stride * lanes + thread % lanes;
    if (i >= particles) return;
    Index count = 0;
    Load* own = loads + std::size_t{warp} * most_loads * lanes + thread % lanes;
    neighbours.view.for_each_candidate(i, neighbours.positions[i], NoteLoads{own, &count, neighbours.view.content()});
  }
};

struct CountSectors {
  const Load* loads;
  WarpCounts* counts;

  CELLGLASS_HD void operator()(Index load) const {
    const Load* warp = loads + std::size_t{load} * lanes;
    WarpCounts own{};
    for (Index lane = 0; lane < lanes; ++lane) {
      if (warp[lane].position == 0) continue;
      bool new_position = true;
      bool new_index = warp[lane].index != 0;
      for (Index earlier = 0; earlier < lane; ++earlier) {
        new_position &= warp[earlier].position != warp[lane].position;
        new_index &= warp[earlier].index != warp[lane].index;
      }
      ++own.busy_lanes;
      own.position_sectors += new_position ? 1 : 0;
      own.index_sectors += new_index ? 1 : 0;
    }
    if (load % most_loads == 0) atomic_add(counts->warps, 1);
    if (own.busy_lanes == 0) return;
    atomic_add(counts->loads, 1);
    atomic_add(counts->busy_lanes, own.busy_lanes);
    atomic_add(counts->position_sectors, own.position_sectors);
    atomic_add(counts->index_sectors, own.index_sectors);
  }
};

}  // namespace

void count_warps(const Search& search, WarpCounts* counts) {
  Device& device = search.particles().device();
  const Index particles = search.particles().size();
  const Index all_warps = (particles + lanes - 1) / lanes;
  const std::size_t warps = lesser(all_warps, most_warps);
  if (warps == 0) return;
  const auto loads = device.workspace().borrow<Load>("warps", warps * most_loads * lanes);
  fill(device, "warps", loads.data(), loads.size(), {});
  search.with_neighbours([&]<class View>(const Neighbours<View>& neighbours) {
    launch(device, {"warps"}, warps * lanes,
           RecordLane<View>{neighbours, particles, static_cast<Index>(all_warps / warps), loads.data()});
  });
  launch(device, {"warps"}, warps * most_loads, CountSectors{loads.data(), counts});
}

}  // namespace cellglass
