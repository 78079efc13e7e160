#include "engine/space/grid.hpp"

#include <algorithm>

namespace cellglass {

Grid::Grid(const Box& box, double reach, double cell_width) {
  const Space space(box);
  for (int axis = 0; axis < 3; ++axis) {
    first_tick_[axis] = space.first_tick(axis);
    tick_bits_[axis] = space.tick_bits(axis);
    if (axis == box.dimensions) break;
    const double width = box.widths()[axis];
    shape_[axis] = static_cast<int>(std::clamp<double>(width / cell_width * (1 + 1e-12), 1, most_cells_per_axis));
    // Further than float32 can misjudge a distance, so that no pair that the test admits is culled.
    const double ticks = std::ldexp(reach / width * (1 + 1e-5), tick_bits_[axis]) + 1;
    reach_[axis] = static_cast<std::uint32_t>(std::min(ticks, 0x1p31));
  }
}

Grid Grid::reaching(const Box& box, double reach) const {
  Grid grid(box, reach, reach);
  grid.shape_ = shape_;
  return grid;
}

bool Grid::laps(const Position& low, const Position& high) const {
  const auto laps_along = [&](int axis) {
    const int cells = cell_along(axis, high, reach_[axis]) - cell_along(axis, low, -std::int64_t{reach_[axis]}) + 1;
    return first_tick_[axis] == 0 && cells >= shape_[axis];
  };
  return laps_along(0) || laps_along(1) || laps_along(2);
}

Grid Grid::subdivided(int parts) const {
  Grid grid = *this;
  grid.shape_.x = std::min(shape_.x * parts, most_cells_per_axis);
  return grid;
}

}  // namespace cellglass
