// Positions in 32-bit fixed point, and the one distance test that every structure shares.
#pragma once

#include "engine/space/box.hpp"

namespace cellglass {

/// Shares of the box's edges, in ticks. A periodic axis uses all 2^32 ticks, so wrapping is integer overflow and the
/// nearest image is a subtraction. Any other axis uses the middle half, so no difference along it ever wraps.
/// Precision is the same everywhere in the box.
struct alignas(16) Position {
  Vector3<std::uint32_t> ticks;
  ParticleId id = 0;
};

/// The box as kernels use it.
class Space {
 public:
  Space() = default;
  explicit Space(const Box& box);

  /// From b to a, by the nearest image. Swapping them changes only the sign.
  CELLGLASS_HD Vec3 separation(const Position& a, const Position& b) const {
    return to_length((a.ticks - b.ticks).as<std::int32_t>().as<float>());
  }

  /// Whether the box has no tilt, so that upright_separation() applies.
  CELLGLASS_HD bool is_upright() const { return tick_xy_ == 0 && tick_xz_ == 0 && tick_yz_ == 0; }
  /// The same value as separation(), in three instructions fewer.
  CELLGLASS_HD Vec3 upright_separation(const Position& a, const Position& b) const {
    const Vec3 t = (a.ticks - b.ticks).as<std::int32_t>().as<float>();
    return {multiply(t.x, tick_.x), multiply(t.y, tick_.y), multiply(t.z, tick_.z)};
  }
  CELLGLASS_HD Vec3 tick_lengths() const { return tick_; }
  /// xy, xz and yz.
  CELLGLASS_HD Vec3 tick_tilts() const { return {tick_xy_, tick_xz_, tick_yz_}; }

  /// From the box's origin.
  CELLGLASS_HD Vec3 offset(const Position& p) const {
    const auto along = [&](int axis) { return static_cast<float>(p.ticks[axis] - first_tick(axis)); };
    return to_length({along(0), along(1), along(2)});
  }

  /// From the point that is `shares` along the box's edges. Near that point it is exact, however large the box.
  CELLGLASS_HD Vec3 offset(const Position& p, Vec3 shares) const {
    const auto along = [&](int axis) {
      const auto start = static_cast<std::int64_t>(shares[axis] * (is_periodic(axis) ? 0x1p32F : 0x1p31F));
      return static_cast<float>(std::int64_t{p.ticks[axis] - first_tick(axis)} - start);
    };
    return to_length({along(0), along(1), along(2)});
  }

  /// The tick at which the box starts, and the base-2 logarithm of how many it spans.
  CELLGLASS_HD std::uint32_t first_tick(int axis) const { return is_periodic(axis) ? 0 : 1U << 30; }
  CELLGLASS_HD int tick_bits(int axis) const { return is_periodic(axis) ? 32 : 31; }
  CELLGLASS_HD bool is_periodic(int axis) const { return boundaries_[axis] == Boundary::periodic; }
  CELLGLASS_HD int dimensions() const { return dimensions_; }

  CELLGLASS_HD bool holds(const Position& p, int axis) const {
    return is_periodic(axis) || p.ticks[axis] - first_tick(axis) < 1U << 31;
  }
  CELLGLASS_HD bool holds(const Position& p) const { return holds(p, 0) && holds(p, 1) && holds(p, 2); }

  enum class Outcome : std::uint8_t { inside, escaped, too_far };

  /// Moves a particle, wrapping it round periodic axes and bouncing it, and its velocity, off walls.
  CELLGLASS_HD Outcome move(Position& p, Vec3& velocity, Vec3 displacement) const {
    const Vec3 in_ticks{dot(ticks_x_, displacement), dot(ticks_y_, displacement), dot(ticks_z_, displacement)};
    const auto near_enough = [](float ticks) { return std::abs(ticks) < 0x1p30F; };  // false for NaN
    if (!(near_enough(in_ticks.x) && near_enough(in_ticks.y) && near_enough(in_ticks.z))) return Outcome::too_far;
    p.ticks += Vector3<std::int32_t>{nearest_whole(in_ticks.x), nearest_whole(in_ticks.y), nearest_whole(in_ticks.z)}
                   .as<std::uint32_t>();
    Outcome outcome = Outcome::inside;
    const auto meet_faces = [&](int axis, std::uint32_t& tick, Vec3 across) {
      if (holds(p, axis)) return;
      if (boundaries_[axis] == Boundary::open) {
        outcome = Outcome::escaped;
      } else {
        tick = (1U << 31) - 1 - tick;  // a mirror in either wall, modulo 2^32
        velocity -= across * (2 * dot(velocity, across) / dot(across, across));
      }
    };
    meet_faces(0, p.ticks.x, ticks_x_);
    meet_faces(1, p.ticks.y, ticks_y_);
    meet_faces(2, p.ticks.z, ticks_z_);
    return outcome;
  }

 private:
  CELLGLASS_HD Vec3 to_length(Vec3 t) const {
    return {sum_of_products(t, {tick_.x, tick_xy_, tick_xz_}), multiply_add(t.y, tick_.y, multiply(t.z, tick_yz_)),
            multiply(t.z, tick_.z)};
  }

  // Spelled out, so that the compiler cannot round one way in one kernel and another way in the next.
#ifdef __CUDA_ARCH__
  __device__ static float multiply(float a, float b) { return __fmul_rn(a, b); }
  __device__ static float multiply_add(float a, float b, float c) { return __fmaf_rn(a, b, c); }
#else
  static float multiply(float a, float b) { return a * b; }
  static float multiply_add(float a, float b, float c) { return a * b + c; }
#endif
  CELLGLASS_HD static float sum_of_products(Vec3 a, Vec3 b) {
    return multiply_add(a.x, b.x, multiply_add(a.y, b.y, multiply(a.z, b.z)));
  }

  friend struct Cutoff;

  Vec3 tick_;  ///< the edges of the box, for one tick
  float tick_xy_ = 0, tick_xz_ = 0, tick_yz_ = 0;
  Vec3 ticks_x_, ticks_y_, ticks_z_;  ///< the rows of its inverse, which are normal to the faces
  Vector3<Boundary> boundaries_;
  int dimensions_ = 3;
};

/// The test for "closer than the cutoff".
struct Cutoff {
  float squared = 0;

  Cutoff() = default;
  /// It is drawn in by more than float32's rounding, so that lattice points exactly a cutoff apart are never a pair.
  explicit Cutoff(double radius) : squared(static_cast<float>(radius * radius * (1 - 0x1p-20))) {}

  CELLGLASS_HD static float distance_squared(Vec3 separation) { return Space::sum_of_products(separation, separation); }
  CELLGLASS_HD bool admits(float distance_squared) const { return distance_squared < squared; }
};

/// The tick at a share of an edge. It wraps round a periodic axis, and stops at the ends of any other.
CELLGLASS_HD std::uint32_t tick_at(double share, bool is_periodic) {
  const double tick =
      is_periodic ? (share - std::floor(share)) * 0x1p32 : 0x1p30 + clamped(share * 0x1p31, 0.0, 0x1p31 - 1);
  return static_cast<std::uint32_t>(std::llround(tick));
}

/// Between float64 coordinates and positions. The origin is subtracted in float64.
Position encode(const Box& box, Vec3d point, ParticleId id);
Vec3d decode(const Box& box, const Position& position);
/// The length of the coarsest tick.
double resolution(const Box& box);

}  // namespace cellglass
