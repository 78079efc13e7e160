#include "engine/analysis/bulk.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "engine/core/random.hpp"

namespace cellglass {
namespace {

/// In shares of a box's edges.
struct Bounds {
  Vec3d low, high;
};

/// In shares of the edges, where they are drawn. A scanner writes every missed return as the same point, so a place
/// counts once.
std::vector<Vec3d> sample_of_places(std::span<const Vec3d> points, const Box& box) {
  constexpr std::size_t most = 8192;
  std::vector<Vec3d> places(std::min(points.size(), most));
  for (ParticleId k = 0; k < places.size(); ++k) {
    Vec3d& place = places[k] = box.fractions(points[points.size() > most ? Random(0, k).bits() % points.size() : k]);
    for (int axis = 0; axis < 3; ++axis) {
      if (box.is_periodic(axis)) place[axis] -= std::floor(place[axis]);
    }
  }
  std::ranges::sort(places, {}, [](const Vec3d& place) { return std::tuple(place.x, place.y, place.z); });
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return places;
}

/// Along each axis, the shortest stretch that holds four fifths of the places.
Bounds core_of(const std::vector<Vec3d>& places) {
  const std::size_t left_out = places.size() / 5;
  const std::size_t last = places.size() - left_out - 1;
  Bounds core;
  std::vector<double> along(places.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(places, along.begin(), [&](const Vec3d& place) { return place[axis]; });
    std::ranges::sort(along);
    std::size_t best = 0;
    for (std::size_t first = 1; first <= left_out; ++first) {
      if (along[first + last] - along[first] < along[best + last] - along[best]) best = first;
    }
    core.low[axis] = along[best];
    core.high[axis] = along[best + last];
  }
  return core;
}

/// The core, stretched to every place that is near it. That takes in the whole of an even cloud, and cuts a long tail.
Bounds with_outskirts(const Bounds& core, const std::vector<Vec3d>& places, const Box& box) {
  const Vec3d widths = box.widths();
  double reach = 0;
  for (int axis = 0; axis < box.dimensions; ++axis)
    reach = std::max(reach, 0.35 * (core.high[axis] - core.low[axis]) * widths[axis]);
  Bounds bounds = core;
  for (const Vec3d& place : places) {
    double gap = 0;
    for (int axis = 0; axis < box.dimensions; ++axis)
      gap = std::max(gap, std::max(core.low[axis] - place[axis], place[axis] - core.high[axis]) * widths[axis]);
    for (int axis = 0; axis < box.dimensions && gap <= reach; ++axis) {
      bounds.low[axis] = std::min(bounds.low[axis], place[axis]);
      bounds.high[axis] = std::max(bounds.high[axis], place[axis]);
    }
  }
  return bounds;
}

Box part_of(const Box& box, Bounds bounds, double margin) {
  Vec3d shares{1, 1, 1};
  for (int axis = 0; axis < box.dimensions; ++axis) {
    const double room = margin / box.widths()[axis];
    bounds.low[axis] -= room;
    shares[axis] = bounds.high[axis] + room - bounds.low[axis];
  }
  Box part = box;
  part.origin = box.point_at(bounds.low);
  part.lengths = {box.lengths.x * shares.x, box.lengths.y * shares.y, box.lengths.z * shares.z};
  part.xy *= shares.y;
  part.xz *= shares.z;
  part.yz *= shares.z;
  return part;
}

}  // namespace

double diagonal_of(const Box& box) { return length(box.along_edges({1, 1, box.dimensions == 3 ? 1.0 : 0})); }

Box bulk_of(std::span<const Vec3d> points, const Box& whole, double margin) {
  const Box all = part_of(whole, {{}, {1, 1, 1}}, margin);
  const std::vector<Vec3d> places = sample_of_places(points, whole);
  if (places.empty()) return all;
  const Box bulk = part_of(whole, with_outskirts(core_of(places), places, whole), margin);
  return diagonal_of(bulk) > 0 && diagonal_of(bulk) < 0.6 * diagonal_of(all) ? bulk : all;
}

}  // namespace cellglass
