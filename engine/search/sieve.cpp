#include "engine/search/sieve.hpp"

#include <algorithm>

namespace cellglass {

Sieve::Sieve(const Box& box, double cutoff, double cell_width, std::uint32_t* rounded) : rounded_(rounded) {
  const Vec3d spans = Space(box).tick_lengths().as<double>() * 0x1p32;
  // A periodic axis must hold a whole number of repeats, which may stretch its step. The others then match it.
  const double least_repeat = 2 * cutoff + cell_width;
  const auto repeats_along = [&](int axis) { return std::max(std::floor(spans[axis] / least_repeat), 1.0); };
  double repeat = HUGE_VAL;
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (box.is_periodic(axis)) repeat = std::min(repeat, spans[axis] / repeats_along(axis));
  }
  if (repeat == HUGE_VAL) repeat = least_repeat;

  double finest = HUGE_VAL;
  for (int axis = 0; axis < box.dimensions; ++axis) {
    const double steps = 256 * (box.is_periodic(axis) ? repeats_along(axis) : spans[axis] / repeat);
    steps_[axis] = static_cast<std::uint32_t>(std::min(steps, 0x1p32 - 256));
    finest = std::min(finest, spans[axis] / steps_[axis]);
  }
  // Rounding errs by under a step on each axis. All the bytes are subtracted at once, so y and z can lose another to
  // a borrow, which makes three steps in all, and the unused byte can become -1.
  const double reach = cutoff / finest * (1 + 1e-5) + 3;
  minus_limit_ = -static_cast<std::int32_t>(reach * reach + 2);
}

}  // namespace cellglass
