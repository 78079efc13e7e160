// The linear bounding volume hierarchy: a binary tree of boxes over the particles in Morton order. It has no cells, so
// it suits any spread of points. The build is that of Karras (High Performance Graphics, 2012).
#pragma once

#include "engine/search/brute.hpp"
#include "engine/search/cell_runs.hpp"
#include "engine/space/morton.hpp"

namespace cellglass {

class Tree {
 public:
  static constexpr const char* name = "tree";
  static constexpr Index leaf_size = 16;
  /// Each level uses up a bit of a key, of which there are 93, or of a slot, which tells equal keys apart.
  static constexpr int most_levels = 93 + 29;

  /// A run of slots, and the box round its particles, in ticks.
  struct alignas(16) Branch {
    Vector3<std::uint32_t> low;
    Index first;
    Vector3<std::uint32_t> high;
    Index count;

    CELLGLASS_HD bool is_leaf() const { return count <= leaf_size; }
    /// The node that divides it. Nodes are numbered by the slot at one end of their run, which needs no pointers.
    CELLGLASS_HD Index node(int side) const { return side == 0 ? first + count - 1 : first; }
  };
  /// It holds its children's boxes, so one load decides on both. Node 0 is the root.
  struct Node {
    Branch sides[2];
  };

  /// To the panels it has one row, which is all of the content.
  struct View {
    const Node* nodes;
    Index count;
    CellRuns runs;
    Vec3 tick_widths;  ///< across the box's faces
    bool is_upright;
    float reach_squared;

    /// No more than the squared distance from p to anything in the box. Unsigned differences wrap as the box does.
    CELLGLASS_HD float gap_squared(const Branch& box, const Position& p) const {
      const auto along = [&](int axis) {
        const std::uint32_t at = p.ticks[axis];
        const bool is_inside = at - box.low[axis] <= box.high[axis] - box.low[axis];
        const float gap =
            static_cast<float>(is_inside ? 0 : min(box.low[axis] - at, at - box.high[axis])) * tick_widths[axis];
        return gap * gap;
      };
      return is_upright ? along(0) + along(1) + along(2) : max(along(0), max(along(1), along(2)));
    }

    /// The same in half the instructions, for an upright box with no periodic axis, and a tree with no radii.
    CELLGLASS_HD float open_gap_squared(const Branch& box, const Position& p) const {
      const auto below = (box.low - p.ticks).as<std::int32_t>();
      const auto above = (p.ticks - box.high).as<std::int32_t>();
      const auto along = [&](int axis) {
        return static_cast<float>(max(max(below[axis], above[axis]), 0)) * tick_widths[axis];
      };
      return Cutoff::distance_squared({along(0), along(1), along(2)});
    }

    /// Depth first. `enters(branch)` is asked once of each box that is reached, and `at_leaf(begin, end)` is given the
    /// slots of each leaf that is entered. The inner loop goes on until it holds a leaf, so that the lanes of a warp
    /// test boxes together, and then particles together.
    template <class Enters, class AtLeaf>
    CELLGLASS_HD void walk(Enters enters, AtLeaf at_leaf) const {
      struct alignas(8) Waiting {
        Index at, slots;  ///< a node and no slots, or a leaf's first slot and their number
      };
      Waiting stack[most_levels];
      int waiting = 0;
      for (Waiting next{0, count <= leaf_size ? count : 0}; count > 0; next = stack[--waiting]) {
        while (next.slots == 0) {
          const Node node = nodes[next.at];
          const auto way_into = [&](int side) {
            const Branch& branch = node.sides[side];
            return branch.is_leaf() ? Waiting{branch.first, branch.count} : Waiting{branch.node(side), 0};
          };
          const bool left = enters(node.sides[0]);
          const bool right = enters(node.sides[1]);
          if (left && right) stack[waiting++] = way_into(1);
          if (!left && !right && waiting == 0) return;
          next = left ? way_into(0) : right ? way_into(1) : stack[--waiting];
        }
        at_leaf(next.at, next.at + next.slots);
        if (waiting == 0) return;
      }
    }

    CELLGLASS_HD bool reaches(const Branch& box, const Position& p) const {
      return gap_squared(box, p) <= reach_squared;
    }
    template <class Visit>
    CELLGLASS_HD void for_each_span(const Position& p, Visit visit) const {
      walk([&](const Branch& box) { return reaches(box, p); }, visit);
    }
    template <class Visit>
    CELLGLASS_HD Index for_each_near(const Position& p, Visit visit) const {
      Index candidates = 0;
      for_each_span(p, [&](Index begin, Index end) { candidates += runs.visit(begin, end, visit); });
      return candidates;
    }
    template <class Visit>
    CELLGLASS_HD Index for_each_candidate(Index /*i*/, const Position& p, Visit visit) const {
      return for_each_near(p, visit) - 1;
    }

    /// The same tree, searched out to another distance: further than float32 can misjudge one.
    CELLGLASS_HD View reaching(double reach) const {
      View view = *this;
      view.reach_squared = static_cast<float>(reach * reach * (1 + 2e-5));
      return view;
    }

    CELLGLASS_HD static Index keys() { return 1; }
    CELLGLASS_HD static Index key_of(Index /*i*/, const Position& /*p*/) { return 0; }
    CELLGLASS_HD StridedSpan<Index> row(Index /*key*/) const { return runs.row(0, count); }
    CELLGLASS_HD const Index* content() const { return runs.content; }
    auto arrays() const { return std::tuple(nodes, runs.content); }
  };

  /// The cutoff also says how finely to sort. With `radii`, by id and in device memory, boxes hold whole spheres; the
  /// box must then have no tilt and no periodic axis.
  Tree(const IndexedPoints& points, const SearchOptions& options, const float* radii = nullptr);

  void build();
  static bool grow(const Fault& /*fault*/) { return false; }
  View view() const;
  /// The whole box, as one cell.
  Brute::View cells() const { return {grid_, points_.size()}; }
  std::vector<ArrayInfo> arrays() const;
  static StructureInfo describe();

  /// How the nodes hang together, which only the build needs.
  struct Links {
    Index first, split, last;  ///< the left side ends at the split; with `last` zero, this node is not in use
    std::uint32_t arrivals;
  };

 private:
  void sort_by_key();

  IndexedPoints points_;
  bool reorder_;
  double cutoff_;
  const float* radii_;
  Grid grid_;
  MortonKeys morton_;
  Buffer<std::uint64_t> keys_, sorted_keys_;
  Buffer<Index> indices_, order_, parents_;
  Buffer<Links> links_;
  Buffer<Node> nodes_;
};

}  // namespace cellglass
