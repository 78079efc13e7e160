// What a query's kernels see. A site is a point, or one of its periodic images. Sites are searched in 32 bits, and
// whatever that leaves in doubt is settled in float64, from the caller's own numbers.
#pragma once

#include "engine/query/lattice.hpp"
#include "engine/query/numbers.hpp"
#include "engine/space/position.hpp"

namespace cellglass {

/// It lies at `points[index] + shift * edges`.
struct Neighbour {
  Index index;
  Shift shift;
  Vec3d separation;  ///< from the query to the neighbour
  double distance;
};

/// From coordinates to positions. Along an axis that is too long for 32 bits it folds space, as a periodic box does.
/// Folding, and stopping at a face, can only bring two points closer.
struct SiteFrame {
  Vec3d low, lengths, per_length;
  double margin;  ///< of the box, below `low`
  Vector3<bool> is_folded;

  CELLGLASS_HD bool folds() const { return is_folded.x || is_folded.y || is_folded.z; }
  CELLGLASS_HD double along(Vec3d point, int axis) const { return point[axis] - low[axis] + margin; }

  CELLGLASS_HD Position encode(Vec3d point, ParticleId id) const {
    const auto tick = [&](int axis) {
      return tick_at((is_folded[axis] ? point[axis] : along(point, axis)) * per_length[axis], is_folded[axis]);
    };
    return {{tick(0), tick(1), tick(2)}, id};
  }

  /// The squared distance from a point to the box.
  CELLGLASS_HD double outside_squared(Vec3d point) const {
    const auto beyond = [&](int axis) {
      return is_folded[axis] ? 0 : max(0.0, max(-along(point, axis), along(point, axis) - lengths[axis]));
    };
    const Vec3d outside{beyond(0), beyond(1), beyond(2)};
    return dot(outside, outside);
  }
};

struct SiteView {
  struct alignas(16) Image {
    Index point;
    Shift shift;
  };

  Numbers points;
  Lattice lattice;
  SiteFrame frame;
  /// By id, in order of point and then of shift. These two are null in open space, where a site's id is its point.
  const Image* images;
  const Index* homes;         ///< for each point, its image in the first copy of the box
  const Position* positions;  ///< in the structure's order
  Index count;
  Space space;
  double unit;  ///< the length that the space counts as one
  float doubt;  ///< in those units: the most by which rounding to ticks can change a distance

  CELLGLASS_HD Index point_of(Index site) const { return images != nullptr ? images[site].point : site; }

  CELLGLASS_HD float sifted_squared(const Position& a, const Position& b) const {
    return Cutoff::distance_squared(space.upright_separation(a, b));
  }

  /// The squared sifted distance beyond which a site is surely farther than one at this sifted distance.
  CELLGLASS_HD float widened_squared(float distance) const {
    const float wide = distance * (1 + 4e-6F) + 2 * doubt;
    return wide * wide;
  }

  /// The arithmetic that decides. `copy` is the copy of the box that holds `from`.
  CELLGLASS_HD Neighbour neighbour(Vec3d from, Shift copy, Index site) const {
    Neighbour found{site};
    if (images != nullptr) {
      const Image image = load(images + site);
      found = {image.point, image.shift + copy};
    }
    found.separation = lattice.shifted(points.point(found.index) - from, found.shift);
    found.distance = std::sqrt(Lattice::sum_of_products(found.separation, found.separation));
    return found;
  }
};

/// The point that one thread asks about.
struct Asker {
  Index row = no_index;   ///< of the answer; no_index if this thread has nothing to do
  Position position;      ///< with no_index for its id, unless it is a site
  bool is_distorted;      ///< sifted distances from it may be far too short
  Index slot = no_index;  ///< of a site
};

/// Threads take the queries in an order that keeps those near in space together.
struct Askers {
  Numbers points;
  const Index* order;  ///< null if the sites themselves ask
  Index threads;

  CELLGLASS_HD Asker of(Index thread, const SiteView& sites) const {
    if (order == nullptr) {
      const Position position = load(sites.positions + thread);
      const Index row = sites.point_of(position.id);
      return {sites.homes == nullptr || sites.homes[row] == position.id ? row : no_index, position, sites.frame.folds(),
              thread};
    }
    const Vec3d home = home_of(order[thread], sites.lattice);
    return {order[thread], sites.frame.encode(home, no_index),
            sites.frame.folds() || sites.frame.outside_squared(home) > 0};
  }

  /// Rows are in the caller's order, so a CPU would wait for each one's memory in turn. It asks for what a thread that
  /// is `steps` ahead will need, and gets that thread's row.
  Index look_ahead(Index thread, Index steps, const SiteView& sites) const {
    const auto ahead = [&](Index by) { return min(thread + by, threads - 1); };
    if (order != nullptr) return order[ahead(steps)];
    if (sites.images == nullptr) return sites.positions[ahead(steps)].id;
    __builtin_prefetch(sites.images + sites.positions[ahead(2 * steps)].id);
    const Index row = sites.point_of(sites.positions[ahead(steps)].id);
    __builtin_prefetch(sites.homes + row);
    return row;
  }

  CELLGLASS_HD Vec3d home_of(Index row, const Lattice& lattice) const {
    const Vec3d point = points.point(row);
    return lattice.shifted(point, -lattice.copy_holding(point));
  }
};

}  // namespace cellglass
