// Spheres rasterised by kernels, for GPUs that compute much faster than they draw.
#pragma once

#include "engine/raster/drawing.hpp"

namespace cellglass {

/// The camera and the cut, as shaders/common.glsl has them. The eye looks along -z.
struct Lens {
  Packed view[3];  ///< rows, from offsets within the box
  Packed cut;      ///< spheres on the positive side of this plane are hidden
  float focal_x, focal_y;
  float near_plane, radius_scale, cutoff;
  int width, height;
  Packed clip{};            ///< a second plane, which hides spheres by their centres
  float flat_distance = 0;  ///< if not 0 there is no perspective, and all has the size that it would have this far off
  bool isolates = true;     ///< a selection, by shrinking or hiding the rest
  bool has_birds = false;
  Vec3 wings_across{0, 1, 0};  ///< a bird's wings are at right angles to this and to its heading
};

/// Each pixel holds the bits of a distance along -z, and below them one more than the sphere's index, so that an
/// atomic minimum keeps the nearest. Rows run from the bottom up.
inline constexpr std::uint64_t empty_pixel = std::uint64_t{0xFFFFFFFF} << 32;

/// A lit sphere's distance beyond the near plane is cut to this share, which brings it in front of the rest.
inline constexpr float lit_nearness = 1.0F / 4096;

/// Queues the drawing of the buffers's spheres into `pixels`, to match shaders/bodies.glsl.
void splat_spheres(Device& device, const DrawBuffers& buffers, Index count, const Lens& lens, std::uint64_t* pixels);

}  // namespace cellglass
