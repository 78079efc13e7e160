// The box cut into equal cells, and the cells that a particle must look in.
#pragma once

#include "engine/containers/block_table.hpp"
#include "engine/space/position.hpp"

namespace cellglass {

class Grid {
  struct Stretch {
    int first, count;
  };

 public:
  static constexpr int most_cells_per_axis = 1 << 21;

  Grid() = default;
  /// Cells at least `cell_width` across from face to face, for finding everything within `reach`.
  Grid(const Box& box, double reach, double cell_width);

  /// The same cells, searched out to another distance.
  Grid reaching(const Box& box, double reach) const;

  /// The same reach, with each cell cut into `parts` along x.
  Grid subdivided(int parts) const;
  [[deprecated("use subdivided")]] Grid sliced(int parts) const { return subdivided(parts); }

  CELLGLASS_HD Cell shape() const { return shape_; }
  CELLGLASS_HD std::uint64_t cell_count() const { return std::uint64_t{1} * shape_.x * shape_.y * shape_.z; }

  CELLGLASS_HD Cell cell_of(const Position& p) const { return {cell_along(0, p), cell_along(1, p), cell_along(2, p)}; }

  /// Row-major numbering, for grids of fewer than 2^31 cells.
  CELLGLASS_HD Index index_of(Cell cell) const { return (cell.z * shape_.y + cell.y) * shape_.x + cell.x; }
  CELLGLASS_HD Cell cell_at(Index index) const {
    const int i = static_cast<int>(index);
    return {i % shape_.x, i / shape_.x % shape_.y, i / shape_.x / shape_.y};
  }

  /// Calls `visit(first, length)` for each run of cells along x that could hold something within reach of `p`.
  /// No cell is visited twice, however few there are.
  template <class Visit>
  CELLGLASS_HD void for_each_run(const Position& p, Visit visit) const {
    for_each_run_between(p, p, visit);
  }
  /// The same, for within reach of anywhere in a box, which must not cross the edge of space.
  template <class Visit>
  CELLGLASS_HD void for_each_run_between(const Position& low, const Position& high, Visit visit) const {
    const Stretch x = stretch(0, low, high);
    const Stretch y = stretch(1, low, high);
    const Stretch z = stretch(2, low, high);
    const int before_edge = min(x.count, shape_.x - x.first);
    const int parts = before_edge < x.count ? 2 : 1;
    for (int k = 0; k < z.count; ++k) {
      for (int j = 0; j < y.count; ++j) {
        for (int part = 0; part < parts; ++part) {
          const Cell first{part == 0 ? x.first : 0, wrapped(y.first + j, shape_.y), wrapped(z.first + k, shape_.z)};
          visit(first, part == 0 ? before_edge : x.count - before_edge);
        }
      }
    }
  }
  /// Whether such a box's reach goes so far round a periodic axis that it meets itself.
  bool laps(const Position& low, const Position& high) const;

  template <class Visit>
  CELLGLASS_HD void for_each_cell(const Position& p, Visit visit) const {
    for_each_run(p, [&](Cell first, int length) {
      for (int k = 0; k < length; ++k) visit(Cell{first.x + k, first.y, first.z});
    });
  }

  /// The runs of for_each_run in the same order, for a loop that must stop between them and carry on later.
  class Walk {
   public:
    /// Row-major cells from `begin` up to, but not including, `end`.
    struct Keys {
      Index begin, end;
    };

    CELLGLASS_HD Walk(const Grid& grid, const Position& p)
        : x_(grid.stretch(0, p, p)), y_(grid.stretch(1, p, p)), z_(grid.stretch(2, p, p)) {}

    CELLGLASS_HD bool done() const { return z_.count <= 0; }

    CELLGLASS_HD Keys take(const Grid& grid) {
      const Index row = grid.index_of({0, wrapped(y_.first + j_, grid.shape_.y), z_.first});
      const int begin = past_edge_ ? 0 : x_.first;
      const int end = x_.first + x_.count - (past_edge_ ? grid.shape_.x : 0);
      past_edge_ = end > grid.shape_.x;
      if (!past_edge_ && ++j_ == y_.count) {
        j_ = 0;
        z_ = {wrapped(z_.first + 1, grid.shape_.z), z_.count - 1};
      }
      return {row + begin, row + min(end, grid.shape_.x)};
    }

   private:
    Stretch x_, y_, z_;
    int j_ = 0;
    bool past_edge_ = false;
  };

 private:
  CELLGLASS_HD static int wrapped(int cell, int cells) { return cell < cells ? cell : cell - cells; }

  /// Integer arithmetic, so a particle cannot round into a cell beyond the last.
  CELLGLASS_HD int cell_along(int axis, const Position& p, std::int64_t shift = 0) const {
    const std::int64_t ticks = std::int64_t{p.ticks[axis] - first_tick_[axis]} + shift;
    return static_cast<int>(ticks * shape_[axis] >> tick_bits_[axis]);
  }

  CELLGLASS_HD Stretch stretch(int axis, const Position& from, const Position& to) const {
    const int cells = shape_[axis];
    int low = cell_along(axis, from, -std::int64_t{reach_[axis]});
    int high = cell_along(axis, to, reach_[axis]);
    if (first_tick_[axis] != 0) {
      low = max(low, 0);
      high = min(high, cells - 1);
    }
    return {low < 0 ? low + cells : low, min(high - low + 1, cells)};
  }

  Cell shape_{1, 1, 1};
  Vector3<std::uint32_t> reach_, first_tick_;
  Vector3<int> tick_bits_;
};

}  // namespace cellglass
