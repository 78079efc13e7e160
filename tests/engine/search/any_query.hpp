// A query made up from a seed, and its answer by a brute force that shares only the order of float64 operations with
// the engine.
#pragma once

#include <algorithm>

#include "engine/core/random.hpp"
#include "engine/query/neighbour_index.hpp"
#include "tests/support/support.hpp"

namespace cellglass {

class AnyQuery {
 public:
  /// The point, its shift, and its distance.
  using Entry = std::tuple<Index, int, int, int, double>;

  AnyQuery(std::uint64_t seed, Device& device) : device_(device), random_(seed, 0), dimensions_(one_in(3) ? 2 : 3) {
    for (int axis = 0; axis < dimensions_; ++axis) {
      if (seed % 4 != 0) edges_[axis] = random_.normal_vector(dimensions_).as<double>() * (seed % 4 == 1 ? 0 : 0.6);
      edges_[axis][axis] += 4 + static_cast<double>(random_.bits() % 3);
      periodic_[axis] = seed % 4 != 0 && !one_in(4);
    }
    const std::uint64_t pattern = random_.bits() % 5;
    points_ = some_points(pattern);
    cutoff_ = points_.size() < 20 && one_in(2) ? 7 : pattern == 1 ? 2 : 0.1 + 2 * random_.uniform();
    has_queries_ = one_in(3);
    half_ = !has_queries_ && one_in(2);
    if (has_queries_) queries_ = some_points(pattern);
    if (one_in(3)) {
      radii_ = some_radii(points_.size());
      if (has_queries_ && one_in(2)) query_radii_ = some_radii(queries_.size());
      if (one_in(2)) cutoff_ = 0;
    }
    device_points_ = {device, "points", points_};
    device_queries_ = {device, "points", queries_};
    device_radii_ = {device, "radii", radii_};
    device_query_radii_ = {device, "radii", query_radii_};
  }

  NeighbourIndex index(IndexOptions options) const {
    if (!radii_.empty()) options.radii = Numbers::of(device_radii_);
    return {device_, Numbers::of(device_points_, dimensions_), Lattice(edges_, periodic_), options};
  }
  Within within() const {
    return {cutoff_, has_queries_ ? Numbers::of(device_queries_, dimensions_) : Numbers(),
            query_radii_.empty() ? Numbers() : Numbers::of(device_query_radii_), half_};
  }
  const std::vector<Vec3d>& askers() const { return has_queries_ ? queries_ : points_; }
  Index others() const { return static_cast<Index>(points_.size()) - (has_queries_ ? 0 : 1); }

  /// Sorted.
  std::vector<Entry> true_row(Index row) const {
    const auto radius = [](const std::vector<double>& radii, Index i) { return radii.empty() ? 0 : radii[i]; };
    std::vector<Entry> entries;
    for (Index j = half_ ? row : 0; j < points_.size(); ++j) {
      const double limit = cutoff_ + (radius(has_queries_ ? query_radii_ : radii_, row) + radius(radii_, j));
      for (const Entry& entry : images_of(j, row, limit)) {
        const auto [index, x, y, z, distance] = entry;
        const auto order = std::tuple(x, y, z) <=> std::tuple(0, 0, 0);
        const bool is_left_out = !has_queries_ && j == row && (std::is_eq(order) || (half_ && std::is_lt(order)));
        if (distance < limit && !is_left_out) entries.push_back(entry);
      }
    }
    return entries;
  }

  std::vector<std::pair<double, Index>> true_nearest(Index row, Index k) const {
    std::vector<std::pair<double, Index>> all;
    for (Index j = 0; j < points_.size(); ++j) {
      if (!has_queries_ && j == row) continue;
      all.emplace_back(HUGE_VAL, j);
      for (const Entry& entry : images_of(j, row, 2)) all.back().first = std::min(all.back().first, std::get<4>(entry));
    }
    std::ranges::sort(all);
    all.resize(k);
    return all;
  }

 private:
  bool one_in(std::uint64_t chances) { return random_.bits() % chances == 0; }

  /// Even; on whole numbers, where distances tie; in clumps; on top of one another; or with one far away.
  std::vector<Vec3d> some_points(std::uint64_t pattern) {
    std::vector<Vec3d> points(std::array<std::size_t, 4>{1, 5, 40, 130}[random_.bits() % 4]);
    for (std::size_t i = 0; i < points.size(); ++i) {
      Vec3d point = random_.normal_vector(dimensions_).as<double>() * 2.7;
      if (pattern == 1) point = {std::round(point.x), std::round(point.y), std::round(point.z)};
      if (pattern == 2 && i > 2) point = points[i % 3] + point * 1e-3;
      if (pattern == 3 && i > 2) point = points[i % 3];
      points[i] = pattern == 4 && i == 1 ? point * 1e8 : point;
    }
    return points;
  }

  std::vector<double> some_radii(std::size_t count) {
    std::vector<double> radii(count);
    for (double& radius : radii) radius = one_in(20) ? 2 : one_in(5) ? 0 : 0.4 * random_.uniform();
    return radii;
  }

  /// At least those within the limit, and the nearest. No box here is under 2.5 thick.
  std::vector<Entry> images_of(Index j, Index row, double limit) const {
    const Vec3d apart = points_[j] - askers()[row];
    std::array<Vec3d, 3> steps{};
    for (int axis = 0; axis < 3; ++axis) steps[axis] = periodic_[axis] ? edges_[axis] : Vec3d();
    Vec3d middle;
    Vec3d rest = apart;
    for (int sweep = 0; sweep < 180; ++sweep) {  // least squares, an edge at a time
      const Vec3d step = steps[sweep % 3];
      const double along = periodic_[sweep % 3] ? dot(rest, step) / dot(step, step) : 0;
      middle[sweep % 3] -= along;
      rest -= step * along;
    }
    Shift first, last;
    for (int axis = 0; axis < 3; ++axis) {
      const double most = periodic_[axis] ? limit / 2.5 + 0.7 : 0;
      first[axis] = static_cast<int>(std::ceil(middle[axis] - most));
      last[axis] = static_cast<int>(std::floor(middle[axis] + most));
    }
    std::vector<Entry> images;
    for (int x = first.x; x <= last.x; ++x) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int z = first.z; z <= last.z; ++z) {
          const Vec3d d = apart + (steps[0] * x + steps[1] * y + steps[2] * z);
          images.emplace_back(j, x, y, z, std::sqrt(d.x * d.x + d.y * d.y + d.z * d.z));
        }
      }
    }
    return images;
  }

  Device& device_;
  Random random_;
  int dimensions_;
  std::array<Vec3d, 3> edges_{};
  std::array<bool, 3> periodic_{};
  double cutoff_;
  bool has_queries_, half_;
  std::vector<Vec3d> points_, queries_;
  std::vector<double> radii_, query_radii_;
  Buffer<Vec3d> device_points_, device_queries_;
  Buffer<double> device_radii_, device_query_radii_;
};

}  // namespace cellglass
