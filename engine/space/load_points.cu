#include "engine/space/load_points.hpp"

#include <cfloat>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

/// "load points": each thread does for one point what encode() does on the host, in the same float64 steps.
struct LoadPoints {
  const float* coordinates;
  std::size_t stride;
  Position* next;
  Space space;
  Box box;
  Vec3d farthest;  ///< from the middle of the box, in shares of its edges

  CELLGLASS_HD void operator()(Index k, Alarm alarm) const {
    const float* point = coordinates + k * stride;
    const Vec3d shares = box.fractions({point[0], point[1], box.dimensions == 3 ? point[2] : 0});
    Position position{.id = k};
    for (int axis = 0; axis < 3; ++axis) {
      const bool inside = fabs(shares[axis] - 0.5) <= farthest[axis];  // false for NaN
      if (!inside) return alarm.blow_up(k);
      position.ticks[axis] = tick_at(shares[axis], space.is_periodic(axis));
    }
    next[k] = position;
  }
};

/// A point that was meant to lie on a face may have been rounded, as a float, to just beyond it.
Vec3d farthest_shares(const Box& box) {
  const double rounding = FLT_EPSILON * (length(box.origin) + length(box.lengths));
  Vec3d farthest;
  for (int axis = 0; axis < 3; ++axis) {
    farthest[axis] = box.is_periodic(axis) ? DBL_MAX : 0.5 + rounding / box.lengths[axis];
  }
  return farthest;
}

}  // namespace

void load_points(Particles& particles, const float* coordinates, std::size_t stride) {
  Device& device = particles.device();
  const Box& box = particles.box();
  const auto dimensions = static_cast<std::size_t>(box.dimensions);
  box.check();
  if (stride < dimensions) {
    throw InputError(concatenated("the stride is ", stride, ", but a point takes ", dimensions, " floats"));
  }
  if (coordinates == nullptr && particles.size() > 0) throw InputError("the array of coordinates is null");
  if (device.take_fault()) throw Error("an earlier kernel raised the alarm, and nobody answered it");

  launch(device, {"load points", (dimensions * sizeof(float) + sizeof(Position)) * particles.size()}, particles.size(),
         LoadPoints{coordinates, stride, particles.positions().next, Space(box), box, farthest_shares(box)});
  particles.note_next_written();
  const Fault fault = device.take_fault();
  if (!fault) return;

  std::vector<float> p = download(device, coordinates + fault.particle * stride, dimensions);
  p.resize(3);
  const bool finite = std::isfinite(p[0]) && std::isfinite(p[1]) && std::isfinite(p[2]);
  throw InputError(concatenated("particle ", fault.particle + 1, " of ", particles.size(), " (id ", fault.particle,
                                ") is at (", p[0], ", ", p[1], ", ", p[2], "), which is ",
                                finite ? "outside the box" : "not a finite position"));
}

}  // namespace cellglass
