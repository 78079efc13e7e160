#include "engine/query/in_parts.hpp"
#include "engine/query/nearest_in_cells.hpp"
#include "engine/query/neighbour_index.hpp"

namespace cellglass {
namespace {

struct NearestRows {
  Index k;
  Index* indices;
  double* distances;
  std::uint8_t* is_done;  ///< for each row, if the cells have had their turn

  CELLGLASS_HD detail::BestNeighbours row(Index query) const {
    return {indices + std::size_t{query} * k, distances + std::size_t{query} * k, k};
  }

  /// Works in the thread's own memory, and then writes the row out. False if the search gave up.
  template <int room, class Search>
  CELLGLASS_HD bool find_sifted(const Search& search, const Asker& asker) const {
    Index own_indices[room];
    double own_distances[room];
    detail::BestNeighbours best{own_indices, own_distances, k};
    if (asker.is_distorted || !search.template find_sifted<room>(asker, best)) return false;
    copy_out(best.indices, row(asker.row).indices);
    copy_out(best.distances, row(asker.row).distances);
    return true;
  }

  /// Sixteen bytes at a time where rows allow, since each lane's store costs a sector of its own.
  template <class T>
  CELLGLASS_HD void copy_out(const T* from, T* to) const {
    constexpr Index each = 16 / sizeof(T);
    struct __attribute__((aligned(16), may_alias)) Wide {
      T values[each];
    };
    if (k % each != 0) {
      for (Index place = 0; place < k; ++place) to[place] = from[place];
      return;
    }
    for (Index place = 0; place < k; place += each) {
      Wide wide;
      for (Index part = 0; part < each; ++part) wide.values[part] = from[place + part];
      *reinterpret_cast<Wide*>(to + place) = wide;
    }
  }
};

template <int room>
struct FindNearestInCells {
  static constexpr int least_blocks = room > 16 ? 3 : 4;

  detail::NearestInCells neighbours;
  NearestRows rows;
  const Index* retried;  ///< the threads that failed in the try before, if there was one
  Index* failures;
  Index* failed;  ///< their threads
  Index first = 0;

  CELLGLASS_HD void operator()(Index k) const {
    const Index thread = retried != nullptr ? retried[first + k] : first + k;
    const Asker asker = neighbours.askers.of(thread, neighbours.sites);
    if (asker.row == no_index) return;
    if (rows.find_sifted<room>(neighbours, asker)) {
      rows.is_done[asker.row] = 1;
    } else {
      failed[warp_aggregated_add<1>(failures, 0)] = thread;
    }
  }
};

/// `room` is at least k, or else zero for the plain search.
template <int room>
struct FindNearest {
  detail::NearestSearch neighbours;
  NearestRows rows;
  double reach;     ///< of the images
  float* farthest;  ///< in the sites' units, of the k-th nearest that lie beyond that
  Index first = 0;

  CELLGLASS_HD void operator()(Index thread) const {
    const Asker asker = neighbours.askers.of(first + thread, neighbours.sites);
    if (asker.row == no_index || (rows.is_done != nullptr && rows.is_done[asker.row] != 0)) return;
    detail::BestNeighbours row = rows.row(asker.row);
    bool is_found = false;
    if constexpr (room > 0) is_found = rows.find_sifted<room>(neighbours, asker);
    if (!is_found) neighbours.find_plainly(asker, row);
    if (reach < HUGE_VAL && row.distances[rows.k - 1] > reach)
      atomic_max(*farthest, static_cast<float>(min(row.distances[rows.k - 1] / neighbours.sites.unit, 1e30)));
  }
};

constexpr Index most_sifted = 32;

/// Calls `use(room)` with the least of the compiled sizes that holds k.
template <class Use>
void with_room_for(Index k, Use use) {
  if (k > 16) return use(std::integral_constant<int, most_sifted>());
  k > 4 ? use(std::integral_constant<int, 16>()) : use(std::integral_constant<int, 4>());
}

/// Whether it answered every query. Those near a face of an open box have fewer points round them, and get further
/// tries that reach farther. A periodic box has images for only the first of those. If many fail, the points are not
/// even after all.
bool find_nearest_in_cells(Device& device, const Sites& sites, const Numbers& queries, const NearestRows& rows,
                           const Progress& progress) {
  const auto& cells = std::get<Counting>(sites.structure());
  const double reach = sites.plan().reach / sites.view().unit;
  Buffer<Index> order;
  detail::NearestInCells search{
      cells.view(),   cells.sieve(), sites.view(), sites.askers(queries, order), static_cast<float>(reach * reach),
      device.is_gpu()};
  Buffer<Index> retried;
  Index threads = search.askers.threads;
  for (const double wider : {sites.plan().images_farther, 1.7, 2.2, 0.0}) {
    Buffer<Index> failed(device, "flags", threads, Memory::uncleared);
    const Buffer<Index> failures(device, "flags", 1);
    with_room_for(rows.k, [&]<int room>(std::integral_constant<int, room> /*tag*/) {
      const FindNearestInCells<room> find{search, rows, retried.data(), failures.data(), failed.data()};
      detail::launch_in_parts(device, "find nearest", threads, find, progress);
    });
    threads = failures.read();
    const bool has_images = !sites.view().lattice.repeats() || wider <= sites.plan().images_farther;
    if (threads == 0 || threads > search.askers.threads / 4 || wider == 0 || !has_images) break;
    retried = std::move(failed);
    search.cells.grid = search.cells.grid.reaching(sites.box(), 1.001 * wider * reach);
    search.reach_squared = static_cast<float>(wider * reach * wider * reach);
    search.sifts = false;
  }
  return threads == 0;
}

}  // namespace

NearestLists NeighbourIndex::nearest(Index k, const Numbers& queries) {
  Device& device = *device_;
  const double magnitude = check_nearest(k, queries);
  const std::size_t askers = (queries.is_given() ? queries : points_).rows;
  detail::check_answer_fits(device, static_cast<double>(askers * k), sizeof(Index) + sizeof(double));
  NearestLists lists{{device, "nearest", askers * k, Memory::uncleared},
                     {device, "nearest", askers * k, Memory::uncleared}};
  NearestRows rows{k, lists.indices.data(), lists.distances.data()};
  const bool sifts = options_.kernels == Kernels::tuned && k <= most_sifted;

  Buffer<std::uint8_t> is_done;
  if (const Sites* cells = sifts && askers > points_.rows / 8 ? prepare_cells_for_nearest(k, magnitude) : nullptr) {
    is_done = {device, "flags", askers};
    rows.is_done = is_done.data();
    if (find_nearest_in_cells(device, *cells, queries, rows, options_.progress)) return lists;
  }
  prepare_tree_for_nearest(k, magnitude);

  // With too few images every distance found is too long if anything. So the longest is enough for a second try.
  for (bool is_second_try = false;; is_second_try = true) {
    const Sites& sites = *for_nearest_;
    const Tree* tree = std::get_if<Tree>(&sites.structure());
    Buffer<Index> order;
    const detail::NearestSearch search{tree != nullptr ? tree->view() : Tree::View{}, sites.view(),
                                       sites.askers(queries, order), lattice_.narrowest()};
    const double reach = sites.has_nearest_images() || is_second_try ? HUGE_VAL : sites.plan().reach;
    const Buffer<float> farthest(device, "flags", 1);
    const auto find = [&]<int room>(std::integral_constant<int, room> /*tag*/) {
      detail::launch_in_parts(device, "find nearest", search.askers.threads,
                              FindNearest<room>{search, rows, reach, farthest.data()}, options_.progress);
    };
    tree != nullptr&& sifts ? with_room_for(k, find) : find(std::integral_constant<int, 0>());
    const double needed = reach < HUGE_VAL ? farthest.read() * sites.view().unit * 1.001 : 0;
    if (needed == 0) return lists;
    rebuild(for_nearest_, {needed, sites.plan().magnitude, sites.plan().spacing});
  }
}

}  // namespace cellglass
