#include "engine/analysis/radial_distribution.hpp"

#include <numbers>

#include "engine/analysis/edge_effect.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(PairDistributions);

/// g over each quarter of the radius, with its bins weighted by their shells.
std::array<double, 4> g_by_quarters(Device& device, const Box& box, std::span<const Vec3d> points, double radius,
                                    Index centres, int counts) {
  Particles particles(device, box, points);
  Search search(particles, {.cutoff = radius});
  search.build();
  PairDistribution distribution(search, radius);
  for (int k = 0; k < counts; ++k) {
    distribution.count(search, centres);
    distribution.add(distribution.histogram().download());
  }
  std::array<double, 4> sums{};
  std::array<double, 4> weights{};
  for (Index bin = 0; bin < PairDistribution::bins; ++bin) {
    const double shell = std::pow(bin + 1, box.dimensions) - std::pow(bin, box.dimensions);
    sums[4 * bin / PairDistribution::bins] += shell * distribution.g(bin);
    weights[4 * bin / PairDistribution::bins] += shell;
  }
  for (int k = 0; k < 4; ++k) sums[k] /= weights[k];
  return sums;
}

TEST_P(PairDistributions, ASampleOfADropletOrItsMirrorImageAgreesWithEveryPair) {
  // With centres for over half the particles, a whole stride through memory is 1, and misses the top of the box.
  const Box box = Box::with(Boundary::periodic, {20, 20, 20});
  std::vector<Vec3d> points = uniform_points(box, 250, 1);
  for (const Vec3d& point : uniform_points(box, 250, 2)) points.push_back(point * 0.2 + Vec3d{8, 8, 1});
  const auto count = static_cast<double>(points.size());
  const auto pairs = static_cast<double>(true_pairs(box, points, 2).size() - true_pairs(box, points, 1.5).size());
  const double exact = 2 * pairs * box.volume() / (count * (count - 1) * 4 / 3 * std::numbers::pi * (8 - 3.375));

  EXPECT_NEAR(g_by_quarters(device(), box, points, 2, 500, 1)[3], exact, 1e-3 * exact);
  EXPECT_NEAR(g_by_quarters(device(), box, points, 2, 256, 8)[3], exact, 0.03 * exact);
  for (Vec3d& point : points) point.z = 20 - point.z;
  EXPECT_NEAR(g_by_quarters(device(), box, points, 2, 256, 8)[3], exact, 0.03 * exact);
}

TEST_P(PairDistributions, AreOneForUniformPointsWhateverTheEdges) {
  using enum Boundary;
  const std::vector<Box> boxes{{.lengths = {8, 8, 8}, .boundaries = {wall, wall, wall}},
                               {.lengths = {8, 8, 8}, .origin = {100, 0, -50}},
                               {.lengths = {8, 9, 7}, .xy = 3, .xz = -2, .yz = 2, .boundaries = {wall, periodic, open}},
                               {.lengths = {0.05, 20, 20}, .boundaries = {open, periodic, wall}},
                               {.lengths = {20, 1, 1}, .boundaries = {open, wall, open}, .dimensions = 2}};
  for (std::size_t k = 0; k < boxes.size(); ++k) {
    const std::vector<Vec3d> points = uniform_points(boxes[k], 1500, k);
    const auto g = g_by_quarters(device(), boxes[k].enclosing(points, 3), points, 3, 1500, 1);
    EXPECT_THAT(g, testing::Each(testing::DoubleNear(1, 0.05))) << "box " << k;
  }
}

TEST(EdgeEffect, MatchesTheFormulaeForACubeASquareAndASlab) {
  using std::numbers::pi;
  const double r = 0.6;
  EXPECT_NEAR(share_of_shell_inside(Box::with(Boundary::wall, {1, 1, 1}), {1, 1, 1}, r),
              1 - 1.5 * r + 2 * r * r / pi - r * r * r / (4 * pi), 2e-3);
  EXPECT_NEAR(share_of_shell_inside(Box::with(Boundary::wall, {1, 1, 0}), {1, 1, 1}, r), 1 - (4 * r - r * r) / pi,
              1e-3);
  const Box slab{.lengths = {9, 1, 9}, .boundaries = {Boundary::periodic, Boundary::open, Boundary::periodic}};
  EXPECT_NEAR(share_of_shell_inside(slab, {1, 1e-3, 1}, r), 1e-3 / (2 * r), 1e-9);
  EXPECT_EQ(share_of_shell_inside(Box::with(Boundary::periodic, {2, 2, 2}), {1, 1, 1}, r), 1);
}

}  // namespace
}  // namespace cellglass
