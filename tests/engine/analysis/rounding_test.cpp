#include "engine/analysis/rounding.hpp"

#include "tests/support/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Roundings);

/// A cloud of side 6, and one stray point far along x.
std::vector<Vec3d> cloud_and_stray(double distance, Index count = 400, int dimensions = 3) {
  std::vector<Vec3d> points = uniform_points(Box::with(Boundary::wall, {6, 6, dimensions == 3 ? 6.0 : 0}), count, 3);
  points.push_back({distance, 0, 0});
  return points;
}

TEST_P(Roundings, AreCorrectedToTheTruePairsInEveryStructureAndKindOfBox) {
  using enum Boundary;
  for (const Box& kind :
       {Box::open(3), Box::open(2), Box{.lengths = {1, 6, 6}, .yz = 2, .boundaries = {open, periodic, periodic}}}) {
    const std::vector<Vec3d> points = cloud_and_stray(2e8, 200, kind.dimensions);
    const Box box = kind.enclosing(points, 0.25);
    const std::vector<Pair> truth = true_pairs(kind, points, 1);
    std::vector<int> neighbours(points.size());
    for (const Pair& pair : truth) ++neighbours[pair[0]], ++neighbours[pair[1]];
    for (const std::string structure : {"sparse", "verlet", "brute", "hashed", "tree"}) {
      SCOPED_TRACE(structure);
      Particles particles(device(), box, points);
      Search search(particles, {.cutoff = 1, .structure = structure});
      search.build();
      search.count_neighbours();
      const Rounding rounding(search, points);
      ASSERT_NE(search.pairs(), truth);
      EXPECT_THAT([&] { rounding.check(); }, refused_with("span 2e+08 cutoffs"));
      EXPECT_EQ(rounding.corrected(search.pairs()), truth);
      const Totals totals = rounding.corrected(totals_of(particles));
      EXPECT_EQ(totals.neighbours, 2 * truth.size());
      EXPECT_EQ(totals.most_neighbours, std::ranges::max(neighbours));
    }
  }
}

TEST_P(Roundings, ThatPutAWholeCloudInOnePlaneAreCorrectedToo) {
  const std::vector<Vec3d> points = cloud_and_stray(1e12);
  Particles particles(device(), Box::open(3).enclosing(points, 0.25), points);
  Search search(particles, {.cutoff = 1});
  search.build();
  const std::vector<Pair> truth = true_pairs(Box::open(3), points, 1);
  ASSERT_GT(search.pairs().size(), truth.size() + 4096) << "more than the first guess has room for";
  EXPECT_EQ(Rounding(search, points).corrected(search.pairs()), truth);
}

TEST_P(Roundings, ThatChangeNoPairAreNoFault) {
  const std::vector<Vec3d> points{{0, 0, 0}, {0.5, 0, 0}, {2, 0, 0}, {1e8, 0, 0}};
  Particles particles(device(), Box::open(3).enclosing(points, 0.25), points);
  Search search(particles, {.cutoff = 1});
  search.build();
  EXPECT_EQ(rounding_warning(search, points), std::nullopt);
  EXPECT_EQ(Rounding(search, points).corrected(search.pairs()), (std::vector<Pair>{{0, 1}}));
}

TEST_P(Roundings, LeaveLatticePointsExactlyACutoffApartUnpaired) {
  std::vector<Vec3d> points(300);
  for (int k = 0; k < 300; ++k) points[k] = {1.0 * k, 0, 0};
  points.push_back({9001.5, 0, 0});
  Particles particles(device(), Box::open(3).enclosing(points, 0.25), points);
  Search search(particles, {.cutoff = 1});
  search.build();
  ASSERT_FALSE(search.pairs().empty());
  const Rounding rounding(search, points);
  EXPECT_FALSE(rounding.changes_pairs()) << "they are all borderline";
  EXPECT_TRUE(rounding.corrected(search.pairs()).empty());
}

}  // namespace
}  // namespace cellglass
