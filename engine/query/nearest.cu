#include "engine/query/nearest.hpp"

#include "engine/query/in_parts.hpp"
#include "engine/query/neighbour_index.hpp"

namespace cellglass {
namespace {

/// `room` is at least k, or else zero for the plain search.
template <int room>
struct FindNearest {
  detail::NearestSearch neighbours;
  Index k;
  Index* indices;
  double* distances;
  double reach;    ///< of the images
  float* farthest;  ///< in the sites' units, of the k-th nearest that lie beyond that
  Index first = 0;

  CELLGLASS_HD void operator()(Index thread) const {
    const Asker asker = neighbours.askers.of(first + thread, neighbours.sites);
    if (asker.row == no_index) return;
    detail::BestNeighbours row{indices + std::size_t{asker.row} * k, distances + std::size_t{asker.row} * k, k};
    if (!find_sifted(asker, row)) neighbours.find_plainly(asker, row);
    if (reach < HUGE_VAL && row.distances[k - 1] > reach)
      atomic_max(*farthest, static_cast<float>(min(row.distances[k - 1] / neighbours.sites.unit, 1e30)));
  }

  CELLGLASS_HD bool find_sifted(const Asker& asker, const detail::BestNeighbours& row) const {
    if constexpr (room > 0) {
      Index own_indices[room];
      double own_distances[room];
      detail::BestNeighbours best{own_indices, own_distances, k};
      if (asker.is_distorted || !neighbours.find_sifted<room>(asker, best)) return false;
      copy_out(best.indices, row.indices);
      copy_out(best.distances, row.distances);
    }
    return room > 0;
  }

  /// Sixteen bytes at a time where rows allow, since each lane's store costs a sector of its own.
  template <class T>
  CELLGLASS_HD void copy_out(const T* from, T* to) const {
    constexpr Index each = 16 / sizeof(T);
    struct alignas(16) __attribute__((may_alias)) Wide {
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

}  // namespace

NearestLists NeighbourIndex::nearest(Index k, const Numbers& queries) {
  Device& device = *device_;
  prepare_nearest(k, queries);
  const std::size_t entries = (queries.is_given() ? queries : points_).rows * k;
  detail::check_answer_fits(device, static_cast<double>(entries), sizeof(Index) + sizeof(double));
  NearestLists lists{{device, "nearest", entries, Memory::uncleared}, {device, "nearest", entries, Memory::uncleared}};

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
                              FindNearest<room>{search, k, lists.indices.data(), lists.distances.data(), reach, farthest.data()},
                              options_.progress);
    };
    if (tree == nullptr || options_.kernels == Kernels::plain || k > 32) {
      find(std::integral_constant<int, 0>());
    } else if (k > 16) {
      find(std::integral_constant<int, 32>());
    } else {
      k > 4 ? find(std::integral_constant<int, 16>()) : find(std::integral_constant<int, 4>());
    }
    const double needed = reach < HUGE_VAL ? farthest.read() * sites.view().unit * 1.001 : 0;
    if (needed == 0) return lists;
    rebuild(for_nearest_, {needed, sites.plan().magnitude, sites.plan().spacing});
  }
}

}  // namespace cellglass
