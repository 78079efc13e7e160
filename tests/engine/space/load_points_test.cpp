#include "engine/space/load_points.hpp"

#include "tests/support/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(OwnArrays);

/// Rounds the points to floats, and lays them out with NaN in every place that is not a coordinate.
std::vector<float> as_floats(std::vector<Vec3d>& points, int dimensions, std::size_t stride) {
  std::vector<float> floats(points.size() * stride, NAN);
  for (std::size_t k = 0; k < points.size(); ++k) {
    for (int axis = 0; axis < dimensions; ++axis) floats[k * stride + axis] = static_cast<float>(points[k][axis]);
    for (int axis = 0; axis < dimensions; ++axis) points[k][axis] = floats[k * stride + axis];
  }
  return floats;
}

TEST_P(OwnArrays, AreEncodedExactlyAsOnTheHost) {
  const Box tilted{.lengths = {12, 7, 9.1},
                   .xy = 3.3,
                   .xz = -2,
                   .yz = 1.7,
                   .origin = {-100, 3, 0.1},
                   .boundaries = {Boundary::periodic, Boundary::wall, Boundary::periodic}};
  for (const auto& [box, stride] : {std::pair{Box::with(Boundary::periodic, {10, 10, 10}), 3},
                                    {tilted, 4},
                                    {Box::with(Boundary::open, {0.1, 5, 3}), 7},
                                    {Box::with(Boundary::periodic, {3, 8, 0}), 2}}) {
    std::vector<Vec3d> points = uniform_points(box, 20'000, 1);
    points[0] = box.point_at({});
    points[1] = box.point_at({1, 1, box.dimensions == 3 ? 1.0 : 0});
    if (box.is_periodic(0)) {
      points[2].x = -1e-8;
      points[3].x -= 19 * box.lengths.x;
    }
    const Buffer<float> floats(device(), "floats", as_floats(points, box.dimensions, stride));
    Particles particles(device(), box, points.size());
    load_points(particles, floats.data(), stride);

    const std::vector<Position> found = download(device(), particles.positions().next, points.size());
    for (ParticleId k = 0; k < points.size(); ++k) {
      ASSERT_EQ(found[k].id, k);
      ASSERT_EQ(found[k].ticks, encode(box, points[k], k).ticks) << "point " << k << ", stride " << stride;
    }
  }
}

TEST_P(OwnArrays, MayBeLoadedAgainIntoAnyStructure) {
  const Box box = Box::with(Boundary::periodic, {6, 6, 6});
  for (const std::string& structure : structure_names()) {
    Particles particles(device(), box, 150);
    Search search(particles, {.cutoff = 1.1, .structure = structure});
    for (const int seed : {1, 2, 2}) {
      std::vector<Vec3d> points = uniform_points(box, 150, seed);
      const Buffer<float> floats(device(), "floats", as_floats(points, 3, 3));
      load_points(particles, floats.data(), 3);
      search.build();
      EXPECT_EQ(search.pairs(), true_pairs(box, points, 1.1)) << structure;
    }
  }
}

TEST_P(OwnArrays, NameTheFirstBadPoint) {
  const auto load = [&](Boundary boundary, const std::vector<float>& values, std::size_t stride = 3) {
    const Buffer<float> floats(device(), "floats", values);
    Particles particles(device(), Box::with(boundary, {4, 4, 4}), values.size() / 3);
    load_points(particles, floats.data(), stride);
  };
  EXPECT_THAT([&] { load(Boundary::periodic, {1, 1, 1, 2, NAN, 0, NAN, 1, 1}); },
              refused_with("particle 2 of 3 (id 1) is at (2, nan, 0), which is not a finite position"));
  EXPECT_THAT([&] { load(Boundary::periodic, {1, 1, INFINITY}); }, refused_with("not a finite position"));
  for (const Boundary boundary : {Boundary::wall, Boundary::open}) {
    EXPECT_THAT([&] { load(boundary, {1, 1, 1, 1, 1, 4.5}); }, refused_with("(1, 1, 4.5), which is outside the box"));
  }
  EXPECT_THAT([&] { load(Boundary::wall, {1, 1, 1}, 2); }, refused_with("the stride is 2"));
  EXPECT_NO_THROW(load(Boundary::wall, {}));
  EXPECT_FALSE(device().take_fault());
}

}  // namespace
}  // namespace cellglass
