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
};

/// Each pixel holds the bits of a distance along -z, and below them one more than the sphere's index, so that an
/// atomic minimum keeps the nearest. Rows run from the bottom up.
inline constexpr std::uint64_t empty_pixel = std::uint64_t{0xFFFFFFFF} << 32;

/// Queues the drawing of the buffers's spheres into `pixels`, to match shaders/spheres.vert and spheres.frag.
void splat_spheres(Device& device, const DrawBuffers& buffers, Index count, const Lens& lens, std::uint64_t* pixels);

}  // namespace cellglass
