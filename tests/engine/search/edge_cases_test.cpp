// Inputs that have broken other neighbour searches, on every structure.
#include "engine/physics/totals.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(EdgeCases);

Box cube(double side) { return Box::with(Boundary::periodic, {side, side, side}); }

void expect_pairs(Device& device, const Box& box, double cutoff, const std::vector<Vec3d>& points, std::size_t pairs) {
  for (const std::string& structure : structure_names()) {
    EXPECT_EQ(found_pairs(device, box, points, {.cutoff = cutoff, .structure = structure}).size(), pairs) << structure;
  }
}

TEST_P(EdgeCases, WrappingThatRoundsUpToTheBoxLength) {
  for (const double x : {-1e-8, -1e-17, 10.0}) expect_pairs(device(), cube(10), 1.5, {{x, 5, 5}, {0.5, 5, 5}}, 1);
}

TEST_P(EdgeCases, UnderThreeCellsOnAnAxis) { expect_pairs(device(), cube(4), 1.9, {{1.5, 1, 1}, {2.5, 1, 1}}, 1); }

TEST_P(EdgeCases, ACutoffThatDoesNotDivideTheBox) {
  expect_pairs(device(), cube(105), 10, {{99, 50, 50}, {2, 50, 50}}, 1);
}

TEST_P(EdgeCases, SeveralBoxesOutside) { expect_pairs(device(), cube(10), 1.5, {{-19.8, 5, 5}, {0.7, 5, 5}}, 1); }

TEST_P(EdgeCases, ACutoffOfHalfTheBoxWorksAndMoreIsRefused) {
  const std::vector<Vec3d> points{{0, 0, 0}, {3.99, 0, 0}, {0, 4, 0}};
  expect_pairs(device(), cube(8), 4, points, 1);
  for (const std::string& structure : structure_names()) {
    EXPECT_THAT([&] { return found_pairs(device(), cube(8), points, {.cutoff = 4.1, .structure = structure}); },
                refused_with("the largest allowed is 4"));
  }
}

TEST_P(EdgeCases, ACrowdedCell) { expect_pairs(device(), cube(10), 1, uniform_points(cube(0.1), 2000, 1), 1'999'000); }

TEST_P(EdgeCases, ATiltedBoxWhoseCellsMustBeSizedByWidth) {
  Box box = Box::with(Boundary::periodic, {12, 6, 12});
  box.xy = 6;
  expect_pairs(device(), box, 2, {{4.95, 3, 6}, {6.05, 1.9, 6}}, 1);
}

TEST_P(EdgeCases, NotANumberIsRefusedByName) {
  const std::vector<Vec3d> points{{1, 1, 1}, {2, NAN, 0}};
  EXPECT_THAT([&] { return Particles(device(), cube(10), points); }, refused_with("particle 2 of 2 is at (2, nan, 0)"));
}

TEST_P(EdgeCases, NothingOrOne) {
  for (const Box& box : {cube(10), Box::open(3), Box::open(2)}) {
    expect_pairs(device(), box, 1, {}, 0);
    expect_pairs(device(), box, 1, {{1, 2, 0}}, 0);
  }
}

TEST_P(EdgeCases, LatticePointsExactlyACutoffApartAreNotAPair) {
  std::vector<Vec3d> points(343);
  for (int k = 0; k < 343; ++k) points[k] = Vector3<int>{k % 7, k / 7 % 7, k / 49}.as<double>();
  for (const Box& box : {cube(7), Box::open(3)}) expect_pairs(device(), box, 1, points, 0);
  expect_pairs(device(), cube(7), 1.00001, points, std::size_t{3} * 343);
}

TEST_P(EdgeCases, TwoFarApartClumpsTakeMemoryInProportionToTheParticles) {
  const auto bytes_for = [&](Index count) {
    std::vector<Vec3d> points = uniform_points(cube(std::cbrt(count / 2)), count, 2);
    for (Index i = 0; i < count; i += 2) points[i] += {1e5, 1e5, 1e5};
    Device own(options());
    Particles particles(own, Box::open(3).enclosing(points, 1), points);
    Search search(particles, {.cutoff = 1});
    search.build();
    search.count_neighbours();
    EXPECT_STREQ(search.structure_name(), "hashed");
    EXPECT_NEAR(static_cast<double>(totals_of(particles).neighbours) / count, 4.19, 0.15);  // 4/3 pi, less the surface
    EXPECT_THAT([&] { return Search(particles, {.cutoff = 1, .structure = "counting"}); },
                refused_with<CapacityError>("use the structure 'sparse'"));
    return static_cast<double>(own.allocator().bytes_in_use()) / count;
  };
  EXPECT_LT(bytes_for(250'000), 90);
  EXPECT_LT(bytes_for(1'000'000), 90);
}

TEST_P(EdgeCases, AnOutlierLeavesEveryStructureSmall) {
  for (const double far : {90.0, 1e5}) {
    std::vector<Vec3d> points = uniform_points(cube(0.9), 1500, 4);
    points.push_back({far, far, far});
    for (const std::string& structure : structure_names()) {
      Device own(options());
      Particles particles(own, Box::open(3).enclosing(points, 2), points);
      Search search(particles, {.cutoff = 2, .structure = structure, .cell_size = 0.5});
      search.build();
      search.count_neighbours();
      EXPECT_EQ(totals_of(particles).neighbours, 1500 * 1499) << structure;
      EXPECT_LT(own.allocator().bytes_in_use(), 32 << 20) << structure;
    }
  }
}

TEST_P(EdgeCases, ASlotTableThatWouldBeAlmostAllEmptyIsRefused) {
  std::vector<Vec3d> points = uniform_points(cube(100), 140'000, 5);
  std::ranges::copy(uniform_points(cube(0.5), 2000, 6), points.begin());
  Particles particles(device(), cube(100), points);
  Search search(particles, {.cutoff = 1, .structure = "slots"});
  EXPECT_THAT([&] { search.build(); }, refused_with<CapacityError>("use the structure 'sparse'"));
}

TEST_P(EdgeCases, PairCountsPassTwoToThe32) {
  if (!on_gpu()) GTEST_SKIP() << "it takes ten billion distance tests";
  const std::vector<Vec3d> points = uniform_points(cube(0.1), 100'000, 3);
  Particles particles(device(), cube(10), points);
  Search search(particles, {.cutoff = 1});
  search.build();
  search.count_neighbours();
  EXPECT_EQ(totals_of(particles).neighbours / 2, 4'999'950'000);
}

}  // namespace
}  // namespace cellglass
