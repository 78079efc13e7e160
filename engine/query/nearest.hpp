// The k nearest of one query, found in two ways that agree: a plain one, and a tuned one that may give up.
#pragma once

#include <cfloat>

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

/// The candidates that a tuned search has met. It sorts only the least few distances, in float32 and in registers, and
/// measures in float64 only those that are still close at the end.
template <int most_k>
class Shortlist {
 public:
  /// The low bits of a squared distance give way to the candidate's place in this, so that one word sorts both. It is
  /// apart from the rest, since a GPU keeps whatever holds an indexed array in memory.
  using Met = Index[most_k > 16 ? 256 : 128];

  CELLGLASS_HD Shortlist(Index k, Met& met) : met_(met) {
    CELLGLASS_UNROLL
    for (int n = 0; n < room; ++n) least_[n] = n < most_k - static_cast<int>(k) ? -1 : bits_of(FLT_MAX) & ~place_bits;
  }

  /// An insertion with no branch, and no index that is not known in advance. Floats that are not negative sort as their
  /// bits do.
  CELLGLASS_HD void add(float squared, Index site) {
    met_[count_ & place_bits] = site;
    const std::int32_t word = (bits_of(squared) & ~place_bits) | (count_++ & place_bits);
    CELLGLASS_UNROLL
    for (int n = room - 1; n > 0; --n) least_[n] = max(least_[n - 1], min(least_[n], word));
    least_[0] = min(least_[0], word);
  }

  CELLGLASS_HD bool has_overflowed() const { return count_ > place_bits; }

  /// The sifted squared distance beyond which nothing can be among the k nearest.
  CELLGLASS_HD float bound(const SiteView& sites) const {
    return sites.widened_squared(quick_root(__builtin_bit_cast(float, least_[most_k - 1] | place_bits)));
  }

  /// Offers those within the bound, nearly in order. If they are more than it sorted, it offers all.
  CELLGLASS_HD void settle(const SiteView& sites, const Asker& asker, Vec3d from, BestNeighbours& best) {
    const std::int32_t farthest = bits_of(bound(sites)) | place_bits;
    const bool offers_all = least_[room - 1] <= farthest;
    const Shift copy = sites.lattice.copy_holding(from);
    while (least_[0] < 0) take_least();
    for (int n = 0; offers_all ? n < count_ : least_[0] <= farthest; ++n) {
      const Index site = met_[offers_all ? n : take_least() & place_bits];
      if (site == asker.position.id) continue;
      const Neighbour found = sites.neighbour(from, copy, site);
      best.offer(found.index, found.distance);
    }
  }

 private:
  static constexpr int room = most_k + 2;
  static constexpr std::int32_t place_bits = std::extent_v<Met> - 1;

  CELLGLASS_HD std::int32_t take_least() {
    const std::int32_t word = least_[0];
    CELLGLASS_UNROLL
    for (int n = 1; n < room; ++n) least_[n - 1] = least_[n];
    return word;
  }

  std::int32_t least_[room];  ///< in order, after as many negative words as k is short of most_k
  std::int32_t count_ = 0;
  Met& met_;
};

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

  /// False if it could not finish.
  template <int most_k>
  CELLGLASS_HD bool find_sifted(const Asker& asker, BestNeighbours& best) const {
    typename Shortlist<most_k>::Met met;
    Shortlist<most_k> shortlist(best.k, met);
    // A site's fellows in Morton order give a bound at once, so that the way down leaves few boxes on the stack.
    const Index fellows = asker.slot != no_index ? min(2 * best.k + 1, sites.count) : 0;
    const Index first_fellow = min(asker.slot - min(asker.slot, fellows / 2), sites.count - fellows);
    for (Index j = first_fellow; j < first_fellow + fellows; ++j) {
      const Position other = load(sites.positions + j);
      shortlist.add(j != asker.slot ? sites.sifted_squared(asker.position, other) : INFINITY, other.id);
    }
    float bound = shortlist.bound(sites);
    // Few of a leaf's points are close enough, so a mask of them comes first, and keeps more lanes busy.
    walk_nearest_first<false>(tree, asker.position, bound, [&](Index first, Index count) {
      Index mask = 0;
      for (Index k = 0; k < count; ++k) {
        const Position other = load(sites.positions + first + k);
        mask |=
            sites.sifted_squared(asker.position, other) <= bound && first + k - first_fellow >= fellows ? 1U << k : 0;
      }
      if (mask == 0) return;
      do {
        const int bit = highest_bit(mask);
        mask ^= 1U << bit;
        const Position other = load(sites.positions + first + bit);
        shortlist.add(sites.sifted_squared(asker.position, other), other.id);
      } while (mask != 0);
      bound = shortlist.has_overflowed() ? 0 : shortlist.bound(sites);
    });
    // Beyond half the box, two of them might be images of one point.
    if (shortlist.has_overflowed() || 2.001 * quick_root(bound) * sites.unit >= narrowest) return false;
    shortlist.settle(sites, asker, askers.points.point(asker.row), best);
    return true;
  }
};

}  // namespace cellglass::detail
