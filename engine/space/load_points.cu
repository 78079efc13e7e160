#include "engine/space/load_points.hpp"

#include <cfloat>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

/// "load points": each thread does for one point what encode() does on the host, in the same float64 steps.
struct LoadPoints {
  const float* coordinates;
  std::size_t stride;
  Position* staged;
  Space space;
  Vec3d origin, lengths;
  double xy, xz, yz;
  Vec3d farthest;  ///< from the middle of the box, in shares of its edges

  CELLGLASS_HD void operator()(Index k, Alarm alarm) const {
    const Vec3d shares = fractions(coordinates + k * stride);
    Position position{.id = k};
    for (int axis = 0; axis < 3; ++axis) {
      const bool inside = fabs(shares[axis] - 0.5) <= farthest[axis];  // false for NaN
      if (!inside) return alarm.blow_up(k);
      const double across = space.is_periodic(axis) ? 0x1p32 : 0x1p31;
      const double ticks = space.is_periodic(axis) ? (shares[axis] - floor(shares[axis])) * across
                                                   : clamped(shares[axis] * across, 0.0, across - 1);
      position.ticks[axis] = static_cast<std::uint32_t>(llround(ticks + space.first_tick(axis)));
    }
    staged[k] = position;
  }

  CELLGLASS_HD Vec3d fractions(const float* point) const {
    const double c = space.dimensions() == 3 ? (point[2] - origin.z) / lengths.z : 0;
    const double b = (point[1] - origin.y - unfused(c, yz)) / lengths.y;
    return {(point[0] - origin.x - unfused(b, xy) - unfused(c, xz)) / lengths.x, b, c};
  }

  /// A product that is rounded before it is added to anything, as on the host.
  CELLGLASS_HD static double unfused(double a, double b) {
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    return a * b;
#endif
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
    throw InputError(std::format("the stride is {}, but a point takes {} floats", stride, dimensions));
  }
  if (coordinates == nullptr && particles.size() > 0) throw InputError("the array of coordinates is null");
  if (device.take_fault()) throw Error("an earlier kernel raised the alarm, and nobody answered it");

  launch(device, {"load points", (dimensions * sizeof(float) + sizeof(Position)) * particles.size()}, particles.size(),
         LoadPoints{coordinates, stride, particles.positions().staged, Space(box), box.origin, box.lengths, box.xy,
                    box.xz, box.yz, farthest_shares(box)});
  const Fault fault = device.take_fault();
  if (!fault) return;

  std::vector<float> p = download(device, coordinates + fault.particle * stride, dimensions);
  p.resize(3);
  const bool finite = std::isfinite(p[0]) && std::isfinite(p[1]) && std::isfinite(p[2]);
  throw InputError(std::format("particle {} of {} (id {}) is at ({}, {}, {}), which is {}", fault.particle + 1,
                               particles.size(), fault.particle, p[0], p[1], p[2],
                               finite ? "outside the box" : "not a finite position"));
}

}  // namespace cellglass
