#include "engine/search/sieve.hpp"

#include <algorithm>

namespace cellglass {
namespace {

// Rounding errs by under a step on each axis. All the bytes are subtracted at once, so y and z can lose another to a
// borrow, which makes three steps in all, and the unused byte can become -1.
constexpr double most_steps_wrong = 3;

/// Bounds on how much a matrix with these columns can shrink and stretch a vector, by Gershgorin's circles for AᵀA.
std::pair<double, double> stretch_of(const std::array<Vec3d, 3>& columns, int dimensions) {
  double least = HUGE_VAL;
  double most = 0;
  for (int a = 0; a < dimensions; ++a) {
    const double own = dot(columns[a], columns[a]);
    const double others =
        std::abs(dot(columns[a], columns[(a + 1) % 3])) + std::abs(dot(columns[a], columns[(a + 2) % 3]));
    least = std::min(least, own - others);
    most = std::max(most, own + others);
  }
  return {std::sqrt(std::max(least, 0.0)), std::sqrt(most)};
}

}  // namespace

Sieve::Sieve(const Box& box, double cutoff, double cell_width, std::uint32_t* rounded) : rounded_(rounded) {
  const Space space(box);
  const Vec3d spans = space.tick_lengths().as<double>() * 0x1p32;
  // A periodic axis must hold a whole number of repeats, which may stretch its step. The others then match it.
  const double least_repeat = 2 * cutoff + cell_width;
  const auto repeats_along = [&](int axis) { return std::max(std::floor(spans[axis] / least_repeat), 1.0); };
  double repeat = HUGE_VAL;
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (box.is_periodic(axis)) repeat = std::min(repeat, spans[axis] / repeats_along(axis));
  }
  if (repeat == HUGE_VAL) repeat = least_repeat;

  std::array<Vec3d, 3> columns{};  // the steps that a unit of length along x, y or z makes
  for (int axis = 0; axis < box.dimensions; ++axis) {
    const double steps = 256 * (box.is_periodic(axis) ? repeats_along(axis) : spans[axis] / repeat);
    steps_[axis] = static_cast<std::uint32_t>(std::min(steps, 0x1p32 - 256));
    columns[axis][axis] = steps_[axis] / spans[axis];
  }
  // So must a periodic edge's tilt. What that rounding leaves over shears the bytes a little.
  const Vec3d tilts = space.tick_tilts().as<double>() * 0x1p32;
  const auto steps_of_tilt = [&](double tilt, int axis, int edge, double sheared_already) {
    if (edge >= box.dimensions) return std::uint64_t{0};
    const double wanted = tilt * columns[axis][axis] + sheared_already;
    const double unit = box.is_periodic(edge) ? 256 : 1;
    const double steps = unit * std::round(wanted / unit);
    columns[edge][axis] = (steps - wanted) / spans[edge];
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(steps));
  };
  xy_ = steps_of_tilt(tilts.x, 0, 1, 0);
  xz_ = steps_of_tilt(tilts.y, 0, 2, columns[1].x * tilts.z);
  yz_ = steps_of_tilt(tilts.z, 1, 2, 0);

  const auto [least, most] = stretch_of(columns, box.dimensions);
  const double reach = std::fmin(cutoff * most * (1 + 1e-5) + most_steps_wrong, 256.0);  // the cutoff may be infinite
  minus_limit_ = -static_cast<std::int32_t>(reach * reach + 2);
  // It can be sure only if no candidate is so far away that its bytes come round to seem close.
  if (space.is_upright() && repeat >= least_repeat) least_steps_ = static_cast<float>(least * (1 - 1e-5));
  doubt_ = sure_within(cutoff).doubt_;
}

Sieve Sieve::sure_within(double distance) const {
  Sieve sieve = *this;
  const double steps = least_steps_ > 0 ? std::clamp(distance * least_steps_ - most_steps_wrong, 0.0, 128.0) : 0;
  sieve.doubt_ = -minus_limit_ - static_cast<std::int32_t>(steps * steps);
  return sieve;
}

}  // namespace cellglass
