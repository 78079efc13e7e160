// Where most of the points are.
#include "engine/analysis/bulk.hpp"

#include <gmock/gmock.h>

#include "engine/core/random.hpp"

namespace cellglass {
namespace {

Box bulk_in_open_space(const std::vector<Vec3d>& points) {
  return bulk_of(points, Box::open(3).enclosing(points, 0.01), 0.01);
}

std::vector<Vec3d> even_cloud(ParticleId count, Vec3d corner, Vec3d sides) {
  std::vector<Vec3d> points;
  for (ParticleId id = 0; id < count; ++id) {
    Random random(1, id);
    points.push_back(corner +
                     Vec3d{random.uniform() * sides.x, random.uniform() * sides.y, random.uniform() * sides.z});
  }
  return points;
}

TEST(Bulk, APlummerSphereIsFramedAtAFewHalfMassRadii) {
  std::vector<Vec3d> points;
  for (ParticleId id = 0; id < 20'000; ++id) {
    const Vec3d direction = Random(1, id).normal_vector(3).as<double>();
    const double radius = 1 / std::sqrt(std::pow((id + 0.5) / 20'000, -2.0 / 3) - 1);
    points.push_back(direction * (radius / length(direction)));
  }
  constexpr double half_mass_radius = 1.305;
  const Box bulk = bulk_in_open_space(points);
  EXPECT_LT(length(bulk.point_at({0.5, 0.5, 0.5})), 0.2);
  for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(bulk.lengths[axis] / 2 / half_mass_radius, 1.75, 0.25);
}

TEST(Bulk, AScanInMapCoordinatesIgnoresItsOutliersAndItsMissedReturns) {
  const Vec3d corner{512'000, 5'403'000, 230};
  const Vec3d sides{80, 50, 6};
  std::vector<Vec3d> points = even_cloud(10'000, corner, sides);
  for (const Vec3d& bird : even_cloud(1000, corner + Vec3d{500, 500, 500}, {3000, 3000, 3000})) points.push_back(bird);
  points.resize(20'000);  // at the origin
  const Box bulk = bulk_in_open_space(points);
  EXPECT_LT(length(bulk.origin - corner), 0.2);
  EXPECT_LT(length(bulk.lengths - sides), 0.3);
}

TEST(Bulk, AFilledCellIsWholeAndAMoleculeInALargeOneIsNot) {
  Box cell = Box::with(Boundary::periodic, {4, 4, 4});
  const std::vector<Vec3d> diamond{{0, 0, 0}, {0, 2, 2}, {2, 0, 2}, {2, 2, 0},
                                   {1, 1, 1}, {1, 3, 3}, {3, 1, 3}, {3, 3, 1}};
  EXPECT_EQ(bulk_of(diamond, cell, 0), cell);
  EXPECT_EQ(bulk_of({}, cell, 0), cell);

  cell = Box::with(Boundary::periodic, {100, 100, 100});
  cell.xy = 30;
  const Box bulk = bulk_of(even_cloud(200, {50, 40, 160}, {5, 5, 5}), cell, 0.5);
  EXPECT_LT(length(bulk.point_at({0.5, 0.5, 0.5}) - Vec3d{52.5, 42.5, 62.5}), 0.5) << "where they are drawn";
  EXPECT_NEAR(bulk.lengths.z, 6, 0.2);
  EXPECT_NEAR(bulk.xy / bulk.lengths.y, 0.3, 1e-12);
}

}  // namespace
}  // namespace cellglass
