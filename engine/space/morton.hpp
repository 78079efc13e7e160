// Morton keys straight from positions, down to any fineness that positions have.
#pragma once

#include "engine/space/position.hpp"

namespace cellglass {

/// It halves a cube round the box, along every axis, `levels` times. One word holds 21 levels in 3D, and any others go
/// into a second, finer key.
class MortonKeys {
 public:
  MortonKeys() = default;
  /// The smallest cubes are no wider than `width`, as far as ticks allow.
  MortonKeys(const Box& box, double width) : dimensions_(box.dimensions) {
    const Space space(box);
    const Vec3d widths = box.widths();
    const double widest = max(max(widths.x, widths.y), dimensions_ == 3 ? widths.z : 0);
    for (int axis = 0; axis < dimensions_; ++axis) {
      first_tick_[axis] = space.first_tick(axis);
      scale_[axis] = static_cast<std::uint32_t>(std::ldexp(widths[axis] / widest, 62 - space.tick_bits(axis)));
    }
    levels_ = static_cast<int>(clamped(std::ceil(std::log2(widest / width)), 1.0, 31.0));
    fine_levels_ = dimensions_ == 3 ? max(levels_ - 21, 0) : 0;
  }

  /// Keys are below two to the power of these.
  CELLGLASS_HD int bits() const { return dimensions_ * (levels_ - fine_levels_); }
  CELLGLASS_HD int fine_bits() const { return dimensions_ * fine_levels_; }

  CELLGLASS_HD std::uint64_t key_of(const Position& p) const { return interleaved(p, fine_levels_, levels_); }
  CELLGLASS_HD std::uint64_t fine_key_of(const Position& p) const { return interleaved(p, 0, fine_levels_); }

 private:
  /// The bits from `first` up to `last` of the smallest cube's coordinates, with x lowest.
  CELLGLASS_HD std::uint64_t interleaved(const Position& p, int first, int last) const {
    std::uint64_t key = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint64_t cube = std::uint64_t{p.ticks[axis] - first_tick_[axis]} * scale_[axis] >> (62 - levels_);
      const std::uint64_t part = (cube & ((std::uint64_t{1} << last) - 1)) >> first;
      key |= (dimensions_ == 3 ? every_third(part) : every_second(part)) << axis;
    }
    return key;
  }

  CELLGLASS_HD static std::uint64_t every_third(std::uint64_t bits) {
    bits = (bits | bits << 32) & 0x001F00000000FFFF;
    bits = (bits | bits << 16) & 0x001F0000FF0000FF;
    bits = (bits | bits << 8) & 0x100F00F00F00F00F;
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
    return (bits | bits << 2) & 0x1249249249249249;
  }
  CELLGLASS_HD static std::uint64_t every_second(std::uint64_t bits) {
    bits = (bits | bits << 16) & 0x0000FFFF0000FFFF;
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
  }

  Vector3<std::uint32_t> first_tick_, scale_;
  int dimensions_ = 3, levels_ = 1, fine_levels_ = 0;
};

}  // namespace cellglass
