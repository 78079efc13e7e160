// A cell in the picture, as a translucent solid with its edges.
#pragma once

#include "engine/raster/drawing.hpp"

namespace cellglass {

/// `wraps` is how many box lengths away this image of the cell lies, along each edge.
CELLGLASS_HD Solid solid_of(const Grid& grid, int dimensions, Cell cell, Cell wraps = {}) {
  const Cell beyond = cell + Cell{1, 1, dimensions == 3 ? 1 : 0};
  return {Marks::shares(grid, cell.as<float>()) + wraps.as<float>(), 0,
          Marks::shares(grid, beyond.as<float>()) + wraps.as<float>(), 0};
}

CELLGLASS_HD void add_edges(Marks& marks, const Solid& solid, int dimensions, Stroke stroke) {
  for (int corner = 0; corner < 1 << dimensions; ++corner) {
    Vec3 from;
    for (int axis = 0; axis < 3; ++axis) from[axis] = (corner >> axis & 1) != 0 ? solid.high[axis] : solid.low[axis];
    for (int along = 0; along < dimensions; ++along) {
      Vec3 to = from;
      to[along] = solid.high[along];
      if ((corner >> along & 1) == 0) marks.add(from, to, stroke);
    }
  }
}

CELLGLASS_HD void add_with_edges(Marks& marks, const Solid& solid, int dimensions, Stroke stroke) {
  marks.add(solid);
  add_edges(marks, solid, dimensions, stroke);
}

}  // namespace cellglass
