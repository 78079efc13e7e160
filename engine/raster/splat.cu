#include "engine/raster/splat.hpp"

#include "engine/device/launch.hpp"
#include "engine/raster/bird.hpp"

namespace cellglass {
namespace {

/// A sphere in eye space, and the pixels that it could cover.
struct Ball {
  Vec3 centre;
  float radius;
  Index index;
  int left, bottom, across, up;
  bool is_lit;
};

/// Spheres too large for one thread.
struct LargeBalls {
  static constexpr int least_pixels = 512;
  static constexpr Index capacity = 1 << 17;
  static constexpr Index teams = 2048, team_size = 128;

  Index* offered;
  Ball* balls;
};

/// The two switches are settled at compile time, since `paint` is the innermost loop.
template <bool Flat, bool Birds>
struct Raster {
  Lens lens;
  std::uint64_t* pixels;
  const std::uint32_t* headings;
  float slope_x, slope_y;  ///< of a ray, for each pixel from the middle

  CELLGLASS_HD static Vec3 turned(const Lens& lens, Vec3 v) {
    return {dot(lens.view[0].vector, v), dot(lens.view[1].vector, v), dot(lens.view[2].vector, v)};
  }

  /// The distance along -z at which a ray meets the body; NaN if it misses.
  CELLGLASS_HD float meet(const Ball& ball, Vec3 origin, Vec3 ray) const {
    const float scale = Flat ? 1 : reciprocal(dot(ray, ray));
    const float along = dot(ray, ball.centre - origin) * scale;
    const Vec3 miss = origin + ray * along - ball.centre;
    const float inside = ball.radius * ball.radius - dot(miss, miss);
    if (inside < 0) return NAN;
    if constexpr (!Birds) return along - quick_root(inside * scale);
    const Vec3 heading = unpack_heading(headings[ball.index]);
    const Vec3 side = cross(lens.wings_across + Vec3{1e-3F, 0, 0}, heading);
    const Vec3 forward = turned(lens, heading);
    const Vec3 wing = turned(lens, side / length(side));
    const auto local = [&](Vec3 v) { return Vec3{dot(v, forward), dot(v, wing), dot(v, cross(forward, wing))}; };
    return along + ball.radius * meet_bird(local(miss / ball.radius), local(ray));
  }

  CELLGLASS_HD void paint(const Ball& ball, int x, int y) const {
    std::uint64_t& pixel = pixels[static_cast<std::size_t>(y) * lens.width + x];
#ifndef __CUDA_ARCH__
    // Most pixels already show something nearer than the whole sphere, and a CPU gains by not working out the rest.
    const auto nearest = static_cast<std::uint32_t>(bits_of(-ball.centre.z - 1.001F * ball.radius));
    if (!ball.is_lit && atomic_load(pixel) >> 32 < nearest) return;
#endif
    const Vec3 across{static_cast<float>(2 * x + 1 - lens.width) * slope_x,
                      static_cast<float>(2 * y + 1 - lens.height) * slope_y, 0};
    float distance =
        Flat ? meet(ball, across * lens.flat_distance, {0, 0, -1}) : meet(ball, {}, {across.x, across.y, -1});
    if (!(distance > 0)) return;
    if (ball.is_lit) distance = lens.near_plane + (distance - lens.near_plane) * lit_nearness;
    const std::uint64_t value = std::uint64_t{static_cast<std::uint32_t>(bits_of(distance))} << 32 | (ball.index + 1);
#ifdef __CUDA_ARCH__
    // A cached value can only be too far, which costs an atomic and changes nothing.
    if (value < pixel) atomicMin(detail::word(pixel), value);
#else
    atomic_min(pixel, value);
#endif
  }
};

template <bool Flat, bool Birds>
struct SplatSmall {
  Raster<Flat, Birds> raster;
  DrawBuffers buffers;
  LargeBalls large;
  Index count;
  bool backwards;  ///< near spheres go first, so that most of the rest are hidden and write nothing

  CELLGLASS_HD void operator()(Index thread) const {
    Ball ball{.index = backwards ? count - 1 - thread : thread};
    if (!place(ball) || !frame(ball)) return;
    if (ball.across * ball.up >= LargeBalls::least_pixels && atomic_load(*large.offered) < LargeBalls::capacity) {
      if (const Index slot = atomic_add(*large.offered, 1); slot < LargeBalls::capacity) {
        large.balls[slot] = ball;
        return;
      }
    }
    for (int y = ball.bottom; y < ball.bottom + ball.up; ++y) {
      for (int x = ball.left; x < ball.left + ball.across; ++x) raster.paint(ball, x, y);
    }
  }

  CELLGLASS_HD static float apply(const Packed& row, Vec3 point) { return dot(row.vector, point) + row.scalar; }

  /// False if it is hidden.
  CELLGLASS_HD bool place(Ball& ball) const {
    const Lens& lens = raster.lens;
    const Sphere sphere = buffers.spheres[ball.index];
    const Packed selected = buffers.marks->selected;
    const auto role = static_cast<Role>(sphere.tag & 3);
    const bool isolated = lens.isolates && selected.scalar != 0;
    const float shrink = !isolated                 ? 1
                         : role == Role::bystander ? 0.2F
                         : role == Role::rejected  ? 0.3F
                         : role == Role::neighbour ? 0.62F
                                                   : 0.9F;
    for (int axis = 0; axis < 3; ++axis) ball.centre[axis] = apply(lens.view[axis], sphere.centre);
    const float pixel = 2 * raster.slope_y * (Flat ? lens.flat_distance : -ball.centre.z);
    ball.radius = max(std::abs(sphere.radius) * lens.radius_scale * shrink, (Birds ? 3 : 0.75F) * pixel);
    ball.is_lit = sphere.radius < 0 || (!isolated && role >= Role::neighbour);
    const bool in_front = -ball.centre.z - ball.radius >= lens.near_plane;  // false for NaN
    if (sphere.radius == 0) return false;                                   // filtered out
    if (!in_front || ball.is_lit) return in_front;
    if (!isolated) return apply(lens.cut, sphere.centre) + ball.radius <= 0 && apply(lens.clip, sphere.centre) <= 0;
    const float behind = apply(lens.view[2], selected.vector) - ball.centre.z;
    return role != Role::bystander || (behind >= -0.5F * lens.cutoff && behind <= 2.5F * lens.cutoff);
  }

  /// False if it covers no pixel.
  CELLGLASS_HD bool frame(Ball& ball) const {
    const float distance = -ball.centre.z;
    const float clear = (distance - ball.radius) * (distance + ball.radius);
    // The slopes of the two planes through the eye that touch the sphere, as pixels.
    const auto span = [&](float sideways, float slope, int pixels, int& first, int& number) {
      const float scale = 0.5F / ((Flat ? raster.lens.flat_distance : clear) * slope);
      const float middle = sideways * (Flat ? 1 : distance) * scale + 0.5F * static_cast<float>(pixels - 1);
      const float half = ball.radius * (Flat ? 1 : quick_root(sideways * sideways + clear)) * scale + 0.01F;
      const auto limit = static_cast<float>(pixels);
      first = static_cast<int>(std::ceil(clamped(middle - half, 0.0F, limit)));
      number = static_cast<int>(std::floor(clamped(middle + half, -1.0F, limit - 1))) - first + 1;
      return middle + half >= 0 && number > 0;  // false for NaN
    };
    return span(ball.centre.x, raster.slope_x, raster.lens.width, ball.left, ball.across) &&
           span(ball.centre.y, raster.slope_y, raster.lens.height, ball.bottom, ball.up);
  }
};

/// A team of threads shares each large sphere's pixels.
template <bool Flat, bool Birds>
struct SplatLarge {
  Raster<Flat, Birds> raster;
  LargeBalls large;
  Index teams, team_size;

  CELLGLASS_HD void operator()(Index thread) const {
    const Index count = min(*large.offered, LargeBalls::capacity);
    for (Index k = thread / team_size; k < count; k += teams) {
      const Ball ball = large.balls[k];
      const auto across = static_cast<Index>(ball.across);
      for (Index pixel = thread % team_size; pixel < across * ball.up; pixel += team_size) {
        raster.paint(ball, ball.left + static_cast<int>(pixel % across),
                     ball.bottom + static_cast<int>(pixel / across));
      }
    }
  }
};

struct Clear {
  std::uint64_t* pixels;
  Index* offered;

  CELLGLASS_HD void operator()(Index i) const {
    pixels[i] = empty_pixel;
    if (i == 0) *offered = 0;
  }
};

template <bool Flat, bool Birds>
void splat_as(Device& device, const DrawBuffers& buffers, Index count, const Lens& lens, std::uint64_t* pixels) {
  const auto offered = device.workspace().borrow<Index>("spheres");
  const auto balls = device.workspace().borrow<Ball>("spheres", min(count, LargeBalls::capacity));
  const LargeBalls large{offered.data(), balls.data()};
  const Raster<Flat, Birds> raster{lens, pixels, buffers.headings, 1 / (lens.focal_x * static_cast<float>(lens.width)),
                                   1 / (lens.focal_y * static_cast<float>(lens.height))};
  const std::size_t area = static_cast<std::size_t>(lens.width) * lens.height;
  const Index team_size = device.is_gpu() ? LargeBalls::team_size : 1;
  const Stages stages = device.record([&] {
    launch(device, {"spheres", area * sizeof *pixels}, area, Clear{pixels, large.offered});
    // Cell order runs along z last.
    launch(device, {"spheres", count * sizeof(Sphere)}, count,
           SplatSmall<Flat, Birds>{raster, buffers, large, count, lens.view[2].vector.z > 0});
    launch(device, {"spheres"}, std::size_t{LargeBalls::teams} * team_size,
           SplatLarge<Flat, Birds>{raster, large, LargeBalls::teams, team_size});
  });
  device.run(stages);
}

}  // namespace

void splat_spheres(Device& device, const DrawBuffers& buffers, Index count, const Lens& lens, std::uint64_t* pixels) {
  const bool flat = lens.flat_distance != 0;
  const auto splat = lens.has_birds ? (flat ? splat_as<true, true> : splat_as<false, true>)
                                    : (flat ? splat_as<true, false> : splat_as<false, false>);
  splat(device, buffers, count, lens, pixels);
}

}  // namespace cellglass
