// Cells, candidates and neighbours worked out afresh in float64, for an upright box, to check what is shown.
#pragma once

#include <cmath>

#include "tests/support/scenes.hpp"

namespace cellglass {

struct Census {
  Box box;
  Cell shape;
  double cutoff;
  std::vector<Vec3d> points;  ///< by index in memory
  std::vector<ParticleId> ids;
  std::vector<std::vector<Index>> members;  ///< of each row-major cell, by rising index

  explicit Census(const Search& search, bool next = false)
      : box(search.particles().box()), shape(search.grid().shape()), cutoff(search.options().cutoff) {
    const Particles& particles = search.particles();
    members.resize(static_cast<std::size_t>(shape.x) * shape.y * shape.z);
    const Position* positions = next ? particles.positions().next : particles.positions().current;
    for (const Position& position : download(particles.device(), positions, particles.size())) {
      points.push_back(decode(box, position));
      ids.push_back(position.id);
      members[key(cell_of(size() - 1))].push_back(size() - 1);
    }
  }

  Index size() const { return static_cast<Index>(points.size()); }
  Index index_of(ParticleId id) const { return static_cast<Index>(std::ranges::find(ids, id) - ids.begin()); }
  Index key(Cell cell) const { return (cell.z * shape.y + cell.y) * shape.x + cell.x; }
  double width(int axis) const { return box.lengths[axis] / shape[axis]; }
  bool wraps(int axis) const { return box.boundaries[axis] == Boundary::periodic; }

  int cell_along(int axis, Index i, double shift = 0) const {
    if (axis >= box.dimensions) return 0;
    return static_cast<int>(std::floor((points[i][axis] - box.origin[axis] + shift) / width(axis)));
  }
  Cell cell_of(Index i) const { return {cell_along(0, i), cell_along(1, i), cell_along(2, i)}; }

  /// The layers of cells along an axis that come within the cutoff of a particle, from the lowest.
  std::vector<int> layers(int axis, Index i) const {
    const double reach = cutoff * (1 + 1e-5);
    std::vector<int> found;
    for (int k = cell_along(axis, i, -reach); k <= cell_along(axis, i, reach) && std::ssize(found) < shape[axis]; ++k) {
      if (wraps(axis) || (k >= 0 && k < shape[axis])) found.push_back((k + shape[axis]) % shape[axis]);
    }
    return found;
  }
  std::size_t rows_visited(Index i) const { return layers(1, i).size() * layers(2, i).size(); }
  std::size_t cells_visited(Index i) const { return layers(0, i).size() * rows_visited(i); }

  std::size_t candidates(Index i) const {
    std::size_t count = 0;
    const std::vector<int> xs = layers(0, i);
    for (const int z : layers(2, i)) {
      for (const int y : layers(1, i)) {
        for (const int x : xs) count += members[key({x, y, z})].size();
      }
    }
    return count - 1;
  }

  bool within(Index i, Index j, double reach) const {
    double squared = 0;
    for (int axis = 0; axis < box.dimensions; ++axis) {
      const double gap = std::abs(points[i][axis] - points[j][axis]);
      const double nearest = wraps(axis) && gap > box.lengths[axis] / 2 ? box.lengths[axis] - gap : gap;
      squared += nearest * nearest;
    }
    return i != j && squared < reach * reach;
  }

  std::size_t neighbours(Index i) const {
    std::size_t count = 0;
    for (Index j = 0; j < size(); ++j) count += within(i, j, cutoff) ? 1 : 0;
    return count;
  }

  std::size_t fullest() const { return std::ranges::max(members, {}, &std::vector<Index>::size).size(); }
  double share_empty() const {
    return static_cast<double>(std::ranges::count(members, 0U, &std::vector<Index>::size)) /
           static_cast<double>(members.size());
  }
};

}  // namespace cellglass
