// Replays the plain neighbour loop for a sample of warps, with the lanes in step, on the structure's real arrays.
#include <cmath>

#include "engine/device/launch.hpp"
#include "engine/observe/summary.hpp"

namespace cellglass {
namespace {

constexpr Index warp_lanes = 32;
constexpr Index sector_bytes = 32;
constexpr Index sampled_warps = WarpCounts::most_warps;

/// One pass through a lane's innermost loop. Lanes run it together if they reach it at the same `place` in the loops
/// around it, and those that finish early wait for the rest.
struct InnerLoop {
  Index place;  ///< rises along a lane; no_index ends it
  Index count;
  std::size_t first, stride;  ///< in the structure's content
};

/// How many of the next `length` cells along x one inner loop takes.
template <class View>
CELLGLASS_HD int cells_in_one_loop(const View& view, Cell cell, int length) {
  if constexpr (requires { view.table; }) {
    return min(length, view.table.edge() - cell.x % view.table.edge());
  } else {
    return std::is_same_v<View, Counting::View> ? length : 1;
  }
}

template <class View>
CELLGLASS_HD Index key_of_cell(const View& view, Cell cell) {
  if constexpr (requires { view.table; }) {
    return view.table.locate(cell);
  } else {
    return view.grid.index_of(cell);
  }
}

template <class View>
inline constexpr bool walks_cells = !std::is_same_v<View, Brute::View> && !std::is_same_v<View, Verlet::View>;
template <class View>
inline constexpr bool has_cell_runs = requires(View view) { view.runs; };

/// The array that candidates' indices are loaded from, or null if the loop just counts them off.
template <class View>
const Index* loaded_indices(const View& view) {
  if constexpr (has_cell_runs<View>) {
    if (view.runs.reordered) return nullptr;
  }
  return view.content();
}

template <class View>
struct RecordLane {
  View view;
  const Position* positions;
  Index particles, warps, room;
  InnerLoop* loops;  ///< [warp][lane][room]
  Index* members;    ///< [warp][lane]: each lane's particle

  CELLGLASS_HD void operator()(Index thread) const {
    const std::uint64_t all_warps = (particles + warp_lanes - 1) / warp_lanes;
    const auto i = static_cast<Index>(thread / warp_lanes * all_warps / warps * warp_lanes + thread % warp_lanes);
    members[thread] = i;
    InnerLoop* next = loops + std::size_t{thread} * room;
    if (i < particles) next = record(i, next, next + room - 1);
    *next = {no_index, 0, 0, 0};
  }

  CELLGLASS_HD InnerLoop over(Index place, Index first_key, Index last_key) const {
    const StridedSpan<Index> first = view.row(first_key);
    const StridedSpan<Index> last = view.row(last_key);
    return {place, static_cast<Index>(last.first - first.first + last.size()),
            static_cast<std::size_t>(first.first - view.content()), first.stride};
  }

  /// The loops around the inner one are over z, over y, over the two sides of a periodic edge, and along x.
  CELLGLASS_HD InnerLoop* record(Index i, InnerLoop* next, const InnerLoop* end) const {
    if constexpr (std::is_same_v<View, Hashed::View> || std::is_same_v<View, Tree::View>) {
      Index place = 0;
      view.for_each_span(positions[i], [&](Index first, Index last) {
        if (next != end) *next++ = {place++, last - first, first, 1};
      });
    } else if constexpr (walks_cells<View>) {
      constexpr Index next_side = 1 << 8, next_y = 1 << 9, next_z = 1 << 17;
      Index run = 0;
      Cell last{-1, -1, -1};
      view.grid.for_each_run(positions[i], [&](Cell cell, int length) {
        const Index level = cell.z != last.z ? next_z : cell.y != last.y ? next_y : next_side;
        run = (run / level + 1) * level;
        last = cell;
        for (Index place = run; length > 0 && next != end; ++place) {
          const int cells = cells_in_one_loop(view, cell, length);
          const Index key = key_of_cell(view, cell);
          if (key != no_index) *next++ = over(place, key, key + cells - 1);
          cell.x += cells;
          length -= cells;
        }
      });
    } else {
      const Index key = view.key_of(i, positions[i]);
      *next++ = over(0, key, key);
    }
    return next;
  }
};

/// The distinct sectors among those that a warp's lanes read in one load.
struct Sectors {
  std::size_t seen[warp_lanes];
  Index count = 0;

  CELLGLASS_HD void add(std::size_t byte) {
    for (Index k = count; k > 0; --k) {
      if (seen[k - 1] == byte / sector_bytes) return;
    }
    seen[count++] = byte / sector_bytes;
  }
};

struct ReplayWarp {
  Space space;
  Cutoff cutoff;
  const Position* positions;
  const Index* indices;
  const InnerLoop* loops;
  const Index* members;
  Index room;
  WarpCounts* counts;

  CELLGLASS_HD void operator()(Index warp) const {
    const InnerLoop* at[warp_lanes];
    for (Index lane = 0; lane < warp_lanes; ++lane) at[lane] = loops + std::size_t{warp * warp_lanes + lane} * room;
    WarpCounts own{};
    for (;;) {
      Index place = no_index;
      for (const InnerLoop* loop : at) place = min(place, loop->place);
      if (place == no_index) break;
      for (Index k = 0; own.loads < WarpCounts::most_loads && trip(warp, at, place, k, own);) ++k;
      for (const InnerLoop*& loop : at) loop += loop->place == place ? 1 : 0;
    }
    atomic_add(counts->warps, 1);
    atomic_add(counts->loads, own.loads);
    atomic_add(counts->busy_lanes, own.busy_lanes);
    atomic_add(counts->position_sectors, own.position_sectors);
    atomic_add(counts->index_sectors, own.index_sectors);
    atomic_add(counts->branches, own.branches);
    atomic_add(counts->branch_lanes, own.branch_lanes);
    atomic_add(counts->cut_short, own.loads == WarpCounts::most_loads ? 1 : 0);
  }

  /// The k-th trip round the inner loop at `place`. False if no lane makes it.
  CELLGLASS_HD bool trip(Index warp, const InnerLoop* const* at, Index place, Index k, WarpCounts& own) const {
    Sectors of_positions, of_indices;
    Index in_branch = 0;
    for (Index lane = 0; lane < warp_lanes; ++lane) {
      if (at[lane]->place != place || k >= at[lane]->count) continue;
      const std::size_t entry = at[lane]->first + k * at[lane]->stride;
      const Index i = members[warp * warp_lanes + lane];
      const Index j = indices != nullptr ? indices[entry] : static_cast<Index>(entry);
      if (indices != nullptr) of_indices.add(entry * sizeof(Index));
      of_positions.add(j * sizeof(Position));
      ++own.busy_lanes;
      if (j != i && cutoff.admits(Cutoff::distance_squared(space.separation(positions[i], positions[j])))) ++in_branch;
    }
    if (of_positions.count == 0) return false;
    ++own.loads;
    own.position_sectors += of_positions.count;
    own.index_sectors += of_indices.count;
    own.branches += in_branch > 0 ? 1 : 0;
    own.branch_lanes += in_branch;
    return true;
  }
};

}  // namespace

void count_warps(const Search& search, WarpCounts* counts) {
  Device& device = search.particles().device();
  const Index particles = search.particles().size();
  const Index warps = min((particles + warp_lanes - 1) / warp_lanes, sampled_warps);
  if (warps == 0) return;
  const auto cells_across = static_cast<Index>(std::ceil(2 / search.options().cell_size)) + 2;
  const Index room = search.describe().is_tree ? 256 : cells_across * cells_across * cells_across + 1;
  const auto loops = device.workspace().borrow<InnerLoop>("warps", std::size_t{warps} * warp_lanes * room);
  const auto members = device.workspace().borrow<Index>("warps", std::size_t{warps} * warp_lanes);
  search.with_neighbours([&]<class View>(const Neighbours<View>& loop) {
    launch(device, {"warps"}, members.size(),
           RecordLane<View>{loop.view, loop.positions, particles, warps, room, loops.data(), members.data()});
    launch(device, {"warps"}, warps,
           ReplayWarp{loop.space, loop.cutoff, loop.positions, loaded_indices(loop.view), loops.data(), members.data(),
                      room, counts});
  });
}

}  // namespace cellglass
