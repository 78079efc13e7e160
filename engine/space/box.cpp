#include "engine/space/box.hpp"

#include <algorithm>
#include <limits>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

// Squared distances are float32, so lengths must stay well inside the square root of its range.
constexpr double largest_length = 1e15;
constexpr double smallest_length = 1e-15;
constexpr double infinity = std::numeric_limits<double>::infinity();

void scale_edge(Box& box, int axis, double factor) {
  box.lengths[axis] *= factor;
  if (axis == 1) box.xy *= factor;
  if (axis == 2) {
    box.xz *= factor;
    box.yz *= factor;
  }
}

}  // namespace

Box Box::with(Boundary boundary, Vec3d lengths) {
  const bool flat = lengths.z == 0;
  return {.lengths = {lengths.x, lengths.y, flat ? 1 : lengths.z},
          .boundaries = {boundary, boundary, flat ? Boundary::open : boundary},
          .dimensions = flat ? 2 : 3};
}

Box Box::open(int dimensions) { return {.dimensions = dimensions}; }

Vec3d Box::widths() const {
  const double lean = xy / lengths.y;
  return {lengths.x / std::hypot(1.0, lean, (lean * yz - xz) / lengths.z), lengths.y / std::hypot(1.0, yz / lengths.z),
          lengths.z};
}

double Box::volume() const { return lengths.x * lengths.y * (dimensions == 3 ? lengths.z : 1); }

double Box::largest_cutoff() const {
  double largest = infinity;
  for (int axis = 0; axis < dimensions; ++axis) {
    if (is_periodic(axis)) largest = std::min(largest, widths()[axis] / 2);
  }
  return largest;
}

void Box::check() const {
  if (dimensions != 2 && dimensions != 3)
    throw InputError(concatenated("a box has 2 or 3 dimensions, not ", dimensions));
  for (int axis = 0; axis < 3; ++axis) {
    if (lengths[axis] >= smallest_length && lengths[axis] <= largest_length) continue;
    throw InputError(
        concatenated("the box's length in ", "xyz"[axis], " is ", lengths[axis], "; it must be from 1e-15 to 1e15"));
  }
  for (const double value : {xy, xz, yz, origin.x, origin.y, origin.z}) {
    if (std::abs(value) <= largest_length) continue;
    throw InputError(concatenated("the box has a tilt or origin of ", value, "; it must be within 1e15 of zero"));
  }
  if (dimensions == 2 && (xz != 0 || yz != 0)) throw InputError("a 2D box cannot tilt in xz or yz");
}

void Box::check_cutoff(double cutoff) const {
  if (std::isnan(cutoff) || cutoff < smallest_length || cutoff > largest_length) {
    throw InputError(concatenated("the cutoff is ", cutoff, "; it must be from 1e-15 to 1e15"));
  }
  if (cutoff > largest_cutoff() * (1 + 1e-9)) {
    throw InputError(concatenated("the cutoff ", significant(cutoff, 10),
                                  " is over half the periodic box; the largest allowed is ",
                                  significant(largest_cutoff(), 10)));
  }
}

void Box::check_points(std::span<const Vec3d> points, bool fitted) const {
  check();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto refuse = [&, p = points[i]](const char* problem) {
      throw InputError(concatenated("particle ", i + 1, " of ", points.size(), " is at (", p.x, ", ", p.y, ", ", p.z,
                                    "), ", problem));
    };
    if (!std::isfinite(dot(points[i], points[i]))) refuse("which is not a finite position");
    const Vec3d f = fractions(points[i]);
    for (int axis = 0; axis < dimensions; ++axis) {
      if (is_periodic(axis) || std::abs(f[axis] - 0.5) <= 0.5 + 1e-9) continue;
      if (!is_open(axis)) refuse("which is beyond a wall");
      if (fitted) refuse("which is outside the open box; fit one with Box::enclosing");
    }
  }
}

Box Box::enclosing(std::span<const Vec3d> points, double margin, double slack) const {
  check_points(points, false);
  Vec3d low = points.empty() ? Vec3d{} : fractions(points[0]);
  Vec3d high = low;
  for (const Vec3d& point : points) {
    const Vec3d f = fractions(point);
    for (int axis = 0; axis < dimensions; ++axis) {
      low[axis] = std::min(low[axis], f[axis]);
      high[axis] = std::max(high[axis], f[axis]);
    }
  }

  Box fitted = *this;
  Vec3d start;
  for (int axis = 0; axis < dimensions; ++axis) {
    if (!is_open(axis)) continue;
    const double extent = high[axis] - low[axis];
    const double room = margin / widths()[axis] + slack * extent;
    start[axis] = low[axis] - room;
    scale_edge(fitted, axis, extent + 2 * room);
  }
  fitted.origin = point_at(start);
  fitted.check();
  return fitted;
}

Box Box::scaled(double factor) const {
  Box box = *this;
  for (int axis = 0; axis < dimensions; ++axis) scale_edge(box, axis, factor);
  return box;
}

}  // namespace cellglass
