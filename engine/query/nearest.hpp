// The k nearest of one query, found in two ways that agree: a plain one, and a tuned one that may give up.
#pragma once

#include "engine/query/site_view.hpp"
#include "engine/search/tree.hpp"

namespace cellglass::detail {

/// The best so far, in order, in float64.
struct BestNeighbours {
  Index* indices;
  double* distances;
  Index k;
  Index size = 0;

  CELLGLASS_HD double worst() const { return size == k ? distances[k - 1] : HUGE_VAL; }

  /// It takes the place of entry `hole`, or of the last, if it is better. Then it moves up as far as it belongs.
  CELLGLASS_HD void offer(Index index, double distance, Index hole = no_index) {
    const auto beats = [&](Index place) {
      return distance < distances[place] || (distance == distances[place] && index < indices[place]);
    };
    if (hole == no_index && size < k) {
      hole = size++;
    } else {
      hole = min(hole, k - 1);
      if (!beats(hole)) return;
    }
    for (; hole > 0 && beats(hole - 1); --hole) {
      indices[hole] = indices[hole - 1];
      distances[hole] = distances[hole - 1];
    }
    indices[hole] = index;
    distances[hole] = distance;
  }

  CELLGLASS_HD Index place_of(Index index) const {
    for (Index place = 0; place < size; ++place) {
      if (indices[place] == index) return place;
    }
    return no_index;
  }
};

/// Depth first, into the nearer side first, and only into boxes within `bound`, which `at_leaf(first, count)` may
/// lower.
template <bool may_wrap, class AtLeaf>
CELLGLASS_HD void walk_nearest_first(const Tree::View& tree, const Position& p, const float& bound, AtLeaf at_leaf) {
  /// A node and no slots, or a leaf's first slot and their number. That takes the place of the gap's last five bits.
  struct alignas(8) Waiting {
    Index at, gap_and_slots;

    CELLGLASS_HD Index slots() const { return gap_and_slots & 31; }
    CELLGLASS_HD bool is_within(float limit) const {
      return (gap_and_slots & ~31U) <= static_cast<Index>(bits_of(limit));
    }
  };
  Waiting stack[Tree::most_levels];
  int waiting = 0;
  Waiting next{0, tree.count <= Tree::leaf_size ? tree.count : 0};
  const auto pop = [&] {
    while (waiting > 0) {
      next = stack[--waiting];
      if (next.is_within(bound)) return true;
    }
    return false;
  };
  do {
    while (next.slots() == 0) {
      const Tree::Node node = tree.nodes[next.at];
      const auto way_into = [&](int side) {
        const Tree::Branch& branch = node.sides[side];
        const Index gap =
            static_cast<Index>(bits_of(may_wrap ? tree.gap_squared(branch, p) : tree.open_gap_squared(branch, p))) &
            ~31U;
        return branch.is_leaf() ? Waiting{branch.first, gap | branch.count} : Waiting{branch.node(side), gap};
      };
      const Waiting left = way_into(0), right = way_into(1);
      const bool left_is_nearer = left.gap_and_slots <= right.gap_and_slots;
      const Waiting farther = left_is_nearer ? right : left;
      next = left_is_nearer ? left : right;
      if (farther.is_within(bound)) stack[waiting++] = farther;
      if (!next.is_within(bound) && !pop()) return;
    }
    at_leaf(next.at, next.slots());
  } while (pop());
}

/// Into a sorted array, whose last entry drops out. It has no branch, and no index that is not known in advance. Floats
/// that are not negative sort as their bits do.
template <int room>
CELLGLASS_HD void insert(std::int32_t (&sorted)[room], std::int32_t bits) {
  CELLGLASS_UNROLL
  for (int k = room - 1; k > 0; --k) sorted[k] = max(sorted[k - 1], min(sorted[k], bits));
  sorted[0] = min(sorted[0], bits);
}

CELLGLASS_HD float float_of(std::int32_t bits) { return __builtin_bit_cast(float, bits); }

struct NearestSearch {
  Tree::View tree;  ///< with no nodes, it is brute force
  SiteView sites;
  Askers askers;
  double narrowest;  ///< of the lattice

  /// Every candidate that might be among the best so far is measured in float64 at once.
  CELLGLASS_HD void find_plainly(const Asker& asker, BestNeighbours& best) const {
    const Vec3d from = askers.points.point(asker.row);
    const Shift copy = sites.lattice.copy_holding(from);
    const Index own = asker.position.id != no_index ? asker.row : no_index;
    // A query outside the box is searched from the nearest place on it, and that much of every distance is left out.
    const double outside = sites.frame.outside_squared(sites.lattice.shifted(from, -copy)) * (1 - 1e-6);
    float bound = INFINITY;
    const auto at_leaf = [&](Index first, Index count) {
      for (Index j = first; j < first + count; ++j) {
        const Position other = load(sites.positions + j);
        if (sites.sifted_squared(asker.position, other) > bound || sites.point_of(other.id) == own) continue;
        const Neighbour found = sites.neighbour(from, copy, other.id);
        const bool may_be_there = sites.images != nullptr && 2.001 * max(found.distance, best.worst()) >= narrowest;
        best.offer(found.index, found.distance, may_be_there ? best.place_of(found.index) : no_index);
        const double worst = best.worst() + sites.doubt * sites.unit;
        bound = sites.widened_squared(
            static_cast<float>(min(std::sqrt(max(worst * worst - outside, 0.0)) / sites.unit, 1e18)));
      }
    };
    tree.nodes != nullptr ? walk_nearest_first<true>(tree, asker.position, bound, at_leaf) : at_leaf(0, sites.count);
  }

  /// The walk keeps only the k least distances, in float32 and in registers, and a mask of the candidates that it met
  /// in each leaf. Only those that are still close at the end are measured in float64. False if it could not finish.
  template <int room>
  CELLGLASS_HD bool find_sifted(const Asker& asker, BestNeighbours& best) const {
    struct alignas(8) Met {
      Index first, mask;
    };
    constexpr int most_met = 24 + room;
    Met met[most_met];
    int leaves = 0;
    std::int32_t least[room];
    CELLGLASS_UNROLL
    for (int k = 0; k < room; ++k) least[k] = k < room - static_cast<int>(best.k) ? -1 : bits_of(INFINITY);
    float bound = INFINITY;
    const auto squared_to = [&](Index j) { return sites.sifted_squared(asker.position, load(sites.positions + j)); };

    walk_nearest_first<false>(tree, asker.position, bound, [&](Index first, Index count) {
      Index mask = 0;
      for (Index k = 0; k < count; ++k) {
        const Position other = load(sites.positions + first + k);
        mask |= sites.sifted_squared(asker.position, other) <= bound && other.id != asker.position.id ? 1U << k : 0;
      }
      if (mask == 0) return;
      met[min(leaves++, most_met - 1)] = {first, mask};
      while (mask != 0) insert(least, bits_of(squared_to(first + take_bit(mask))));
      bound = leaves <= most_met ? sites.widened_squared(quick_root(float_of(least[room - 1]))) : 0;
    });
    // Beyond half the box, two of them might be images of one point.
    if (leaves > most_met || 2.001 * quick_root(bound) * sites.unit >= narrowest) return false;

    int kept = 0;
    for (int leaf = 0; leaf < leaves; ++leaf) {
      Met close = met[leaf];
      for (Index mask = close.mask; mask != 0;) {
        const int bit = take_bit(mask);
        close.mask ^= squared_to(close.first + bit) > bound ? 1U << bit : 0;
      }
      met[kept] = close;
      kept += close.mask != 0 ? 1 : 0;
    }
    const Vec3d from = askers.points.point(asker.row);
    const Shift copy = sites.lattice.copy_holding(from);
    Met close{};
    for (int leaf = 0; leaf < kept || close.mask != 0;) {
      if (close.mask == 0) close = met[leaf++];
      const Neighbour found = sites.neighbour(from, copy, sites.positions[close.first + take_bit(close.mask)].id);
      best.offer(found.index, found.distance);
    }
    return true;
  }

 private:
  CELLGLASS_HD static int take_bit(Index& mask) {
    const int bit = highest_bit(mask);
    mask ^= 1U << bit;
    return bit;
  }
};

}  // namespace cellglass::detail
