#include "app/render/outlines.hpp"

#include <algorithm>
#include <numbers>

namespace cellglass {
namespace {

class Pen {
 public:
  explicit Pen(const Box& box) : box_(box) {}

  std::vector<Segment> take() { return std::move(segments_); }

  void line(Vec3d from, Vec3d to) {
    segments_.push_back({.from = box_.fractions(from).as<float>(), .to = box_.fractions(to).as<float>()});
  }

  void block(const Box& block) {
    for (int k = 0; k < 1 << box_.dimensions; ++k) {
      const Vec3d from = Vector3<int>{k & 1, k >> 1 & 1, k >> 2}.as<double>();
      for (int axis = 0; axis < box_.dimensions; ++axis) {
        Vec3d to = from;
        to[axis] = 1;
        if (to != from) line(block.point_at(from), block.point_at(to));
      }
    }
  }

  /// The profile, as (distance from the axis, height), turned about a vertical axis; in 2D, it and its mirror image.
  void revolve(Vec3d centre, const std::vector<std::pair<double, double>>& profile, int ring_every) {
    const int meridians = box_.dimensions == 3 ? 16 : 2;
    constexpr int ring_parts = 64;
    const auto point = [&](std::size_t k, double turns) {
      const double angle = 2 * std::numbers::pi * turns;
      return centre + Vec3d{profile[k].first * std::cos(angle), profile[k].second, profile[k].first * std::sin(angle)};
    };
    for (std::size_t k = 0; k < profile.size(); ++k) {
      for (int m = 0; k > 0 && m < meridians; ++m)
        inner_line(point(k - 1, 1.0 * m / meridians), point(k, 1.0 * m / meridians));
      for (int m = 0; box_.dimensions == 3 && k % ring_every == 0 && m < ring_parts; ++m) {
        inner_line(point(k, 1.0 * m / ring_parts), point(k, (m + 1.0) / ring_parts));
      }
    }
  }

 private:
  void inner_line(Vec3d from, Vec3d to) {
    const Vec3d middle = box_.fractions((from + to) / 2);
    if (std::min({middle.x, middle.y, middle.z}) >= 0 && std::max({middle.x, middle.y, middle.z}) <= 1) line(from, to);
  }

  Box box_;
  std::vector<Segment> segments_;
};

}  // namespace

std::vector<Segment> outlines_of(const Box& box, const Obstacles& obstacles) {
  Pen pen(box);
  if (!box.is_open(0) || !box.is_open(1)) pen.block(box);
  for (const Shape& shape : std::span(obstacles.shapes, obstacles.count)) {
    const Vec3d centre = shape.centre.as<double>();
    if (shape.kind == Shape::Kind::box) {
      pen.block({.lengths = shape.half_size.as<double>() * 2, .origin = centre - shape.half_size.as<double>()});
      continue;
    }
    std::vector<std::pair<double, double>> profile;
    for (int k = -24; k <= 24; ++k) {
      const double angle = k * std::numbers::pi / 48;
      const double run = k / 24.0 * std::hypot(box.lengths.x, box.lengths.z) / 2;
      profile.push_back(shape.kind == Shape::Kind::sphere
                            ? std::pair(shape.radius * std::cos(angle), shape.radius * std::sin(angle))
                            : std::pair(shape.radius + std::abs(run), run * shape.slope));
    }
    pen.revolve(centre, profile, 6);
  }
  return pen.take();
}

}  // namespace cellglass
