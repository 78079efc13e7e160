// Where most of a set of points are, whatever its outliers, for a camera to frame.
#pragma once

#include "engine/space/box.hpp"

namespace cellglass {

/// The part of `whole` that holds the bulk of the points, with `margin` added on each side. It is all of `whole`, and
/// the margin, if they about fill that. Up to a fifth of the points may lie anywhere, and many are judged by a sample.
Box bulk_of(std::span<const Vec3d> points, const Box& whole, double margin);

/// From corner to opposite corner.
double diagonal_of(const Box& box);

}  // namespace cellglass
