// The edges of a simulation's cell, from the ways in which files state them.
#pragma once

#include "engine/io/trajectory.hpp"

namespace cellglass {

/// Zeroes each component that is within `tolerance` of its edge's length. The cosine of a right angle comes out as
/// 6e-17 and not 0, and even so small a tilt would keep a search from its kernels for upright boxes.
Frame::Axes without_rounding_tilt(Frame::Axes edges, double tolerance);

/// From the lengths a, b, c and the cosines of α, β, γ, with a along x and b in the plane of x and y.
/// Throws InputError if no cell has them.
Frame::Axes edges_from_cosines(Vec3d lengths, Vec3d cosines);
Frame::Axes edges_from_degrees(Vec3d lengths, Vec3d angles);

/// For the formats of biomolecular codes: in Å, of single precision, and periodic along each edge that is not zero.
void set_molecular_cell(Frame& frame, const Frame::Axes& edges);

}  // namespace cellglass
