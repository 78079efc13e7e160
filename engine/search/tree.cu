#include "engine/search/tree.hpp"

#include <bit>

#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

/// Radix sorts are stable, so sorting by each of these in turn sorts by all of them, with the last counting most.
enum class SortedBy : std::uint8_t { id, fine_key, key };

/// "keys": each particle interleaves the bits of its coordinates.
struct MakeMortonKeys {
  MortonKeys morton;
  SortedBy part;
  const Position* positions;
  const Index* order;  ///< that an earlier sort left, if there was one
  std::uint64_t* keys;
  Index* indices;

  KernelInfo describe() const { return KernelInfo(StageRole::keys).reads(positions, order).writes(keys, indices); }
  CELLGLASS_HD void operator()(Index k) const {
    const Index i = order != nullptr ? order[k] : k;
    const Position p = load(positions + i);
    keys[k] = part == SortedBy::key ? morton.key_of(p) : part == SortedBy::fine_key ? morton.fine_key_of(p) : p.id;
    indices[k] = i;
  }
};

/// "link": every node finds its own run of slots, and where that divides, from the sorted keys alone. A run is the
/// slots whose keys share some first bits, and it divides where the next bit changes.
struct LinkNodes {
  MortonKeys morton;
  const std::uint64_t* keys;
  const Position* positions;
  CellRuns runs;
  int count;
  Tree::Links* links;
  Index* parents;

  KernelInfo describe() const {
    return KernelInfo(StageRole::bounds, "link").reads(keys, positions, runs.content).writes(links, parents);
  }

  /// How many first bits two slots have in common: of their keys, then of their fine keys, then of their own numbers.
  CELLGLASS_HD int common_bits(int a, int b) const {
    if (b < 0 || b >= count) return -1;
    if (keys[a] != keys[b]) return leading_zeros(keys[a] ^ keys[b]);
    const auto fine_key = [&](int slot) { return morton.fine_key_of(positions[runs.particle_at(slot)]); };
    const std::uint64_t fine = morton.fine_bits() > 0 ? fine_key(a) ^ fine_key(b) : 0;
    return 64 + leading_zeros(fine << 32 | static_cast<Index>(a ^ b));
  }

  /// The most steps, below twice `stride`, that can be taken from a slot while more than `bits` stay in common.
  CELLGLASS_HD int bisect(int slot, int direction, int bits, int stride) const {
    int steps = 0;
    for (; stride > 0; stride /= 2) steps += common_bits(slot, slot + (steps + stride) * direction) > bits ? stride : 0;
    return steps;
  }

  CELLGLASS_HD void operator()(Index node) const {
    const auto own = static_cast<int>(node);
    const int direction = common_bits(own, own + 1) > common_bits(own, own - 1) ? 1 : -1;
    const int outside = common_bits(own, own - direction);
    int stride = Tree::leaf_size;
    if (common_bits(own, own + stride * direction) <= outside) {
      links[node] = {};  // its run lies within a leaf
      return;
    }
    while (common_bits(own, own + 2 * stride * direction) > outside) stride *= 2;
    const int other = own + direction * bisect(own, direction, outside, stride);
    const int split = own + direction * bisect(own, direction, common_bits(own, other), stride) + min(direction, 0);
    const auto [first, middle, last] = Vector3<int>{min(own, other), split, max(own, other)}.as<Index>();
    links[node] = {first, middle, last, 0};
    if (middle - first >= Tree::leaf_size) parents[middle] = node;
    if (last - middle > Tree::leaf_size) parents[middle + 1] = node;
  }
};

/// "fit": boxes are made from the leaves up. Whichever thread brings a node its second box joins the two, and takes
/// the result to the parent. So no thread ever waits for another.
struct FitBoxes {
  const Position* positions;
  CellRuns runs;
  const float* radii;
  Vec3 ticks_per_length;
  const Index* parents;
  Tree::Links* links;
  Tree::Node* nodes;

  KernelInfo describe() const {
    return KernelInfo(StageRole::bounds, "fit")
        .reads(positions, runs.content, radii, parents)
        .updates_atomically(links)
        .writes(nodes);
  }

  CELLGLASS_HD Tree::Branch leaf(Index first, Index count) const {
    Tree::Branch box{{~0U, ~0U, ~0U}, first, {}, count};
    for (Index slot = first; slot < first + count; ++slot) {
      const Position p = load(positions + runs.particle_at(slot));
      for (int axis = 0; axis < 3; ++axis) {
        const auto room =
            radii == nullptr ? 0 : static_cast<std::uint32_t>(min(radii[p.id] * ticks_per_length[axis] + 1, 0x1p31F));
        box.low[axis] = min(box.low[axis], p.ticks[axis] - min(room, p.ticks[axis]));
        box.high[axis] = max(box.high[axis], p.ticks[axis] + min(room, ~p.ticks[axis]));
      }
    }
    return box;
  }

  CELLGLASS_HD void operator()(Index node) const {
    const Index first = links[node].first, split = links[node].split, last = links[node].last;
    if (last == 0) return;
    std::uint32_t brought = 0;
    for (int side = 0; side < 2; ++side) {
      const Index count = side == 0 ? split + 1 - first : last - split;
      if (count > Tree::leaf_size) continue;
      nodes[node].sides[side] = leaf(side == 0 ? first : split + 1, count);
      ++brought;
    }
    for (; brought > 0 && node != 0; brought = 1) {
      memory_fence();
      if (atomic_add(links[node].arrivals, brought) + brought < 2) return;
      memory_fence();
      Tree::Branch* sides = nodes[node].sides;
      Tree::Branch both{.first = links[node].first, .count = links[node].last + 1 - links[node].first};
      for (int axis = 0; axis < 3; ++axis) {
        both.low[axis] = min(atomic_load(sides[0].low[axis]), atomic_load(sides[1].low[axis]));
        both.high[axis] = max(atomic_load(sides[0].high[axis]), atomic_load(sides[1].high[axis]));
      }
      nodes[parents[node]].sides[node == both.first ? 1 : 0] = both;
      node = parents[node];
    }
  }
};

/// Most places for nodes are never used. A short query does not clear them, but the panels must not show rubbish.
Memory memory_for(const Device& device) { return device.options().pooled ? Memory::uncleared : Memory::device; }

Vec3d tick_widths_in(const Box& box) {
  const Space space(box);
  Vec3d widths;
  for (int axis = 0; axis < box.dimensions; ++axis)
    widths[axis] = std::ldexp(box.widths()[axis], -space.tick_bits(axis));
  return widths;
}

}  // namespace

Tree::Tree(const IndexedPoints& points, const SearchOptions& options, const float* radii)
    : points_(points),
      reorder_(options.reorder && points.reorderable() != nullptr),
      cutoff_(options.cutoff),
      radii_(radii),
      grid_(points.box(), options.cutoff, HUGE_VAL),
      morton_(points.box(), options.cutoff / 2),
      keys_(points.device(), "curve keys", points.size(), memory_for(points.device())),
      sorted_keys_(points.device(), "curve keys", points.size(), memory_for(points.device())),
      indices_(points.device(), "content", points.size()),
      order_(points.device(), "content", points.size()),
      parents_(points.device(), "tree links", points.size()),
      links_(points.device(), "tree links", points.size(), memory_for(points.device())),
      nodes_(points.device(), "tree nodes", points.size(), memory_for(points.device())) {}

void Tree::sort_by_key() {
  Device& device = points_.device();
  const Index count = points_.size();
  const Index* earlier = nullptr;
  const auto sort_by = [&](SortedBy part, int bits) {
    launch(device, {"keys", count * sizeof(Position) + keys_.bytes() + indices_.bytes()}, count,
           MakeMortonKeys{morton_, part, points_.positions(), earlier, keys_.data(), indices_.data()});
    sort(device, "sort", {keys_.data(), indices_.data(), sorted_keys_.data(), order_.data(), count, bits});
    earlier = order_.data();
  };
  if (device.options().deterministic) sort_by(SortedBy::id, static_cast<int>(std::bit_width(count)));
  if (morton_.fine_bits() > 0) sort_by(SortedBy::fine_key, morton_.fine_bits());
  sort_by(SortedBy::key, morton_.bits());
}

void Tree::build() {
  Device& device = points_.device();
  const Index count = points_.size();
  sort_by_key();
  points_.reorder(reorder_ ? order_.data() : nullptr);
  if (count <= leaf_size) return;

  const CellRuns runs = view().runs;
  launch(device, {"link", keys_.bytes() + links_.bytes()}, count - 1,
         LinkNodes{morton_, sorted_keys_.data(), points_.reordered(), runs, static_cast<int>(count), links_.data(),
                   parents_.data()});
  const Vec3d widths = tick_widths_in(points_.box());
  const Vec3d ticks_per_length = Vec3d{1 / widths.x, 1 / widths.y, widths.z > 0 ? 1 / widths.z : 0} * (1 + 1e-6);
  launch(device, {"fit", count * sizeof(Position) + links_.bytes()}, count - 1,
         FitBoxes{points_.reordered(), runs, radii_, ticks_per_length.as<float>(), parents_.data(), links_.data(),
                  nodes_.data()});
}

Tree::View Tree::view() const {
  const Box& box = points_.box();
  return View{nodes_.data(),
              points_.size(),
              {order_.data(), reorder_},
              tick_widths_in(box).as<float>(),
              Space(box).is_upright(),
              0}
      .reaching(cutoff_);
}

std::vector<ArrayInfo> Tree::arrays() const {
  using enum ArrayInfo::Meaning;
  return {ArrayInfo::of("keys", keys_, next_particle),
          ArrayInfo::of("sorted keys", sorted_keys_, slot),
          ArrayInfo::of("content", order_, slot, next_particle),
          ArrayInfo::of("parents", parents_, number),
          ArrayInfo::of("links", links_, number),
          ArrayInfo::of("boxes", nodes_, number)};
}

StructureInfo Tree::describe() {
  return {.name = name,
          .summary =
              "A radix sort puts the particles in Morton order, which is then divided again and again. Each part "
              "gets a box, and a query goes only into the boxes that it reaches.",
          .has_cells = false,
          .is_tree = true};
}

}  // namespace cellglass
