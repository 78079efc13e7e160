// What kernels write for the picture. The layouts match shaders/common.glsl, since GL reads this same memory.
#pragma once

#include "engine/search/search.hpp"

namespace cellglass {

/// What a particle is to the selected one.
enum class Role : std::uint8_t { bystander, rejected, neighbour, selected };

struct Sphere {
  Vec3 centre;        ///< from Request::drawn_from
  float radius;       ///< negative if it is lit: drawn in the accent colour, and in front of all that are not
  float value;        ///< what its colour shows
  std::uint32_t tag;  ///< the id times four, plus the Role
};

enum class Stroke : std::uint8_t {
  faint,
  bold,
  graded,    ///< coloured by its value, from 0 to 1
  on_slice,  ///< laid flat on the slice
  trail,     ///< its value runs from 0, the oldest, to 1
  arrow,
  none
};

struct Segment {
  Vec3 from;  ///< in shares of the box's edges
  float value;
  Vec3 to;
  std::uint32_t stroke;
};

/// A translucent block, such as a cell that the selection visits.
struct Solid {
  Vec3 low;  ///< in shares of the box's edges. A periodic image lies outside 0 to 1
  float opacity;
  Vec3 high;
  std::uint32_t is_lit;  ///< in the accent colour, and seen through whatever hides it
};

/// Line segments, after a header that GL takes as a draw command, so that the host never needs their number.
struct Marks {
  static constexpr Index capacity = 1 << 18;
  static constexpr Index most_solids = 1024, most_images = 1024;

  std::uint32_t vertices, instances, first_vertex, first_instance;
  Packed selected;  ///< its centre, and 1 if there is one
  Packed anchor;    ///< where a Verlet list last saw it
  Index offered;
  Index reserved;  ///< the first segments, which are trails and arrows
  Index unused[2];
  Index solid_vertices, solid_count, solid_firsts[2];  ///< a draw command, as the next line is
  Index image_vertices, image_count, image_firsts[2];
  Solid solids[most_solids];
  Sphere images[most_images];  ///< periodic images of particles, drawn as ghosts
  Segment segments[capacity];

  CELLGLASS_HD void add(Vec3 from, Vec3 to, Stroke stroke, float value = 0) {
    const Index place = atomic_add(offered, 1);
    if (place >= capacity) return;
    segments[place] = {from, value, to, static_cast<std::uint32_t>(stroke)};
    atomic_max(vertices, 6 * (place + 1));
  }

  /// For one thread at a time, so that the order, and with it the picture, is repeatable.
  CELLGLASS_HD void add(const Solid& solid) {
    solid_vertices = 36;
    if (solid_count < most_solids) solids[solid_count++] = solid;
  }
  CELLGLASS_HD void add(const Sphere& image) {
    image_vertices = 6;
    if (image_count < most_images) images[image_count++] = image;
  }

  /// The edges of the cells from `low` up to, but not including, `high`.
  CELLGLASS_HD void add_box(const Grid& grid, int dimensions, Cell low, Cell high, Stroke stroke) {
    for (int corner = 0; corner < 1 << dimensions; ++corner) {
      for (int along = 0; along < dimensions; ++along) {
        if ((corner >> along & 1) != 0) continue;
        Cell from;
        for (int axis = 0; axis < dimensions; ++axis) from[axis] = (corner >> axis & 1) != 0 ? high[axis] : low[axis];
        Cell to = from;
        to[along] = high[along];
        add(shares(grid, from.as<float>()), shares(grid, to.as<float>()), stroke);
      }
    }
  }

  CELLGLASS_HD static Vec3 shares(const Grid& grid, Vec3 cells) {
    const Vec3 shape = grid.shape().as<float>();
    return {min(cells.x / shape.x, 1.0F), min(cells.y / shape.y, 1.0F), min(cells.z / shape.z, 1.0F)};
  }

  CELLGLASS_HD static Vec3 middle(const Grid& grid, int dimensions, Cell cell) {
    return shares(grid, cell.as<float>() + Vec3{0.5F, 0.5F, dimensions == 3 ? 0.5F : 0});
  }
};

/// One layer of cells. In a grid over 512 cells across, a texel shows the greatest value of a few.
struct Slice {
  static constexpr int most_texels_across = 512;
  static constexpr Index plane_size = most_texels_across * most_texels_across;

  int axis = 2, u = 0, v = 1;  ///< across the slice, and along its two sides
  Cell pooled{1, 1, 1};        ///< cells in a texel
  Cell texels{1, 1, 1};
  int layer = 0;

  Slice() = default;
  Slice(const Grid& grid, int dimensions, int across, double share);

  CELLGLASS_HD Index size() const { return texels[u] * texels[v]; }
  /// no_index for a cell outside the slice.
  CELLGLASS_HD Index texel_of(Cell cell) const {
    if (cell[axis] / pooled[axis] != layer) return no_index;
    return cell[v] / pooled[v] * texels[u] + cell[u] / pooled[u];
  }
};

/// Device addresses to draw into; all null if there is no picture.
struct DrawBuffers {
  Sphere* spheres = nullptr;
  float* occupancy = nullptr;  ///< Slice::plane_size texels
  float* field = nullptr;      ///< the same
  Marks* marks = nullptr;
  std::uint32_t* headings = nullptr;  ///< one for each sphere, up to most_birds; see bird.hpp
};

/// In the order of the choices of the display's parameters. Every later choice of colour is a `quantity`.
enum class ColourBy : std::uint8_t { speed, neighbours, cell, index, warp, rank, quantity };
enum class Overlay : std::uint8_t { none, occupancy, curve, blocks, density, velocity, covariance, buckets, boxes };

constexpr bool is_field(Overlay overlay) { return overlay >= Overlay::density && overlay <= Overlay::covariance; }

}  // namespace cellglass
