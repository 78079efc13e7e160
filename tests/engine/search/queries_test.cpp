#include <numeric>

#include "engine/query/query_race.hpp"
#include "tests/engine/search/any_query.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Queries);

std::vector<std::vector<AnyQuery::Entry>> sorted_rows(const NeighbourLists& lists) {
  const std::vector<std::uint64_t> offsets = lists.offsets.download();
  const std::vector<Index> indices = lists.indices.download();
  const std::vector<double> distances = lists.distances.download();
  const std::vector<Shift> shifts =
      lists.shifts.size() > 0 ? lists.shifts.download() : std::vector<Shift>(indices.size());
  std::vector<std::vector<AnyQuery::Entry>> rows(offsets.size() - 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::uint64_t k = offsets[row]; k < offsets[row + 1]; ++k)
      rows[row].emplace_back(indices[k], shifts[k].x, shifts[k].y, shifts[k].z, distances[k]);
    std::ranges::sort(rows[row]);
  }
  return rows;
}

TEST_P(Queries, WithinARadiusAreBruteForcesToTheLastBit) {
  std::size_t entries = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    const AnyQuery given(seed, device());
    std::vector<std::vector<AnyQuery::Entry>> rows;
    std::vector<Index> counts;
    for (Index row = 0; row < given.askers().size(); ++row)
      entries += counts.emplace_back(rows.emplace_back(given.true_row(row)).size());
    std::vector<IndexOptions> every{{}, {.structure = "counting", .kernels = Kernels::plain}, {.x_subdivisions = 3}};
    for (const std::string& name : query_structure_names())
      every.push_back({.structure = name, .cell_size = seed % 5 == 0 ? 0.5 : 1});
    for (const IndexOptions& chosen : every) {
      SCOPED_TRACE(chosen.structure + ", seed " + std::to_string(seed));
      NeighbourIndex index = given.index(chosen);
      ASSERT_EQ(index.count(given.within()).download(), counts);
      ASSERT_EQ(sorted_rows(index.list(given.within(), {.shifts = true, .distances = true})), rows);
    }
  }
  EXPECT_GT(entries, 20'000);
}

TEST_P(Queries, ForTheNearestAreBruteForcesWithTiesByIndex) {
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    const AnyQuery given(seed, device());
    const Index k = std::min(given.others(), std::array<Index, 5>{1, 4, 16, 27, 39}[seed % 5]);
    if (k == 0) continue;
    std::vector<Index> indices;
    std::vector<double> distances;
    for (Index row = 0; row < given.askers().size(); ++row) {
      for (const auto& [distance, j] : given.true_nearest(row, k)) {
        indices.push_back(j);
        distances.push_back(distance);
      }
    }
    for (const IndexOptions& chosen : {IndexOptions{}, {.kernels = Kernels::plain}, {.structure = "brute"}}) {
      const NearestLists found = given.index(chosen).nearest(k, given.within().queries);
      ASSERT_EQ(found.indices.download(), indices) << chosen.structure << ", seed " << seed;
      ASSERT_EQ(found.distances.download(), distances) << chosen.structure << ", seed " << seed;
    }
  }
}

/// Large enough for the tuned kernels' tiles, long rows and deep trees.
TEST_P(Queries, AgreeBetweenTunedAndPlainKernelsOnManyPoints) {
  for (const bool is_clustered : {false, true}) {
    std::vector<Vec3> points(on_gpu() ? 200'000 : 12'000);
    for (Index i = 0; i < points.size(); ++i) {
      Random random(5, i);
      const Vec3 even{random.uniform(), random.uniform(), random.uniform()};
      points[i] = is_clustered ? random.normal_vector(3) * (0.02F / (0.002F + even.x)) : even;
    }
    const Buffer<Vec3> given(device(), "points", points);
    const Within query{std::cbrt((is_clustered ? 0.02 : 14.0) / static_cast<double>(points.size()))};
    NeighbourIndex tuned(device(), Numbers::of(given));
    NeighbourIndex plain(device(), Numbers::of(given), {}, {.structure = "tree", .kernels = Kernels::plain});
    EXPECT_TRUE(tuned.count(query).download() == plain.count(query).download());
    EXPECT_TRUE(sorted_rows(tuned.list(query, {.distances = true})) ==
                sorted_rows(plain.list(query, {.distances = true})));
    EXPECT_TRUE(tuned.nearest(16).indices.download() == plain.nearest(16).indices.download());
  }
}

TEST_P(Queries, ForTheNearestOfEvenPointsAreTheSameFromCellsAsFromTheTree) {
  for (int variety = 0; variety < 12; ++variety) {
    const int dimensions = variety % 3 == 0 ? 2 : 3;
    const Box box =
        Box::with(variety % 2 == 0 ? Boundary::periodic : Boundary::wall, {20, 25, dimensions == 2 ? 0 : 15.0});
    std::vector<Vec3d> points = uniform_points(box, 4000, variety);
    for (Index i = 0; i < points.size() && variety >= 8; ++i)  // ties, and a crowd
      points[i] = i % 16 == 1 ? points[i] / 1000 : Vec3d{std::round(points[i].x), points[i].y, std::round(points[i].z)};
    for (Index i = 0; i < points.size() && variety == 11; ++i) points[i].y = std::round(points[i].y);
    const Buffer<Vec3d> given(device(), "points", points);
    const Buffer<Vec3d> asking(device(), "points", uniform_points(box.scaled(1.1), 700, 99));
    NeighbourIndex chosen(device(), Numbers::of(given, dimensions), Lattice(box));
    NeighbourIndex plain(device(), Numbers::of(given, dimensions), Lattice(box), {.kernels = Kernels::plain});
    const Index k = std::array<Index, 4>{1, 16, 7, 32}[variety % 4];
    for (const Numbers& queries : {Numbers(), Numbers::of(asking, dimensions)}) {
      const NearestLists found = chosen.nearest(k, queries);
      const NearestLists expected = plain.nearest(k, queries);
      EXPECT_TRUE(found.indices.download() == expected.indices.download()) << variety;
      EXPECT_TRUE(found.distances.download() == expected.distances.download()) << variety;
    }
    const auto is_of_cells = [](const MemoryUse& use) {
      return use.label == std::string("rounded positions") && use.bytes > 0;
    };
    EXPECT_TRUE(std::ranges::any_of(device().allocator().uses(), is_of_cells)) << variety;
  }
}

TEST_P(Queries, ForTheNearestOfEvenPointsNeedNoTreeEvenInCornersOrAmongTies) {
  for (int variety = 0; variety < 4; ++variety) {
    const Box box = Box::with(variety % 2 == 0 ? Boundary::periodic : Boundary::wall, {23, 23, 23});
    std::vector<Vec3d> points = uniform_points(box, 23 * 23 * 23, variety);
    for (int i = 0; i < std::ssize(points) && variety >= 2; ++i)
      points[i] = Cell{i % 23, i / 23 % 23, i / 529}.as<double>();
    const Buffer<Vec3d> given(device(), "points", points);
    NeighbourIndex chosen(device(), Numbers::of(given), Lattice(box));
    const NearestLists found = chosen.nearest(8);
    const auto is_of_a_tree = [](const MemoryUse& use) {
      return use.label == std::string("tree nodes") && use.bytes > 0;
    };
    EXPECT_FALSE(std::ranges::any_of(device().allocator().uses(), is_of_a_tree)) << variety;
    NeighbourIndex plain(device(), Numbers::of(given), Lattice(box), {.kernels = Kernels::plain});
    EXPECT_TRUE(found.indices.download() == plain.nearest(8).indices.download()) << variety;
  }
}

TEST_P(Queries, FindTheShellsOfCopperInItsOneAtomCell) {
  const Buffer<Vec3d> atom(device(), "points", std::vector<Vec3d>{{0.3, -7, 2}});
  const double half = 3.615 / 2;
  NeighbourIndex index(device(), Numbers::of(atom),
                       Lattice({Vec3d{0, half, half}, {half, 0, half}, {half, half, 0}}, {true, true, true}));
  Index total = 0;
  int shell = 0;
  for (const Index members : {12, 6, 24, 12, 24, 8, 48, 6}) {  // of the face-centred cubic lattice
    const double cutoff = half * std::sqrt(2 * ++shell) + 1e-9;
    EXPECT_EQ(index.count({cutoff}).read(), total += members);
    EXPECT_EQ(index.count({.cutoff = cutoff, .half = true}).read(), total / 2);
  }
}

TEST_P(Queries, TellApartDistancesThatDifferInTheLastBitOnAMapWithAnOutlier) {
  std::vector<Vec3d> points{{0, 0, 0}};
  for (int k = 0; k < 100; ++k) {
    const Vec3d at{451'000.0 + 3 * k, 5'411'000.25, 200};
    points.push_back(at);
    points.push_back({at.x, k % 2 == 0 ? at.y + 0.5 : std::nextafter(at.y + 0.5, 0), at.z});
  }
  const Buffer<Vec3d> given(device(), "points", points);
  const std::vector<Index> counts = NeighbourIndex(device(), Numbers::of(given)).count({0.5}).download();
  for (Index i = 1; i < counts.size(); ++i) EXPECT_EQ(counts[i], (i - 1) / 2 % 2) << i;
}

TEST_P(Queries, RefuseAnAnswerThatCannotFitBeforeAllocatingIt) {
  const Buffer<Vec3d> given(device(), "points", uniform_points(Box::with(Boundary::wall, {1, 1, 1}), 400'000, 1));
  NeighbourIndex index(device(), Numbers::of(given));
  EXPECT_THAT([&] { index.list({2}); }, refused_with<CapacityError>("about 1.6e+11 neighbours and needs"));
  EXPECT_THAT([&] { index.nearest(300'000); }, refused_with<CapacityError>("120,000,000,000 neighbours and needs 1.3"));
  EXPECT_LT(device().allocator().bytes_in_use(), 200 << 20);
  EXPECT_EQ(index.count({1e-9}).size(), 400'000);
}

TEST_P(Queries, NameWhatIsWrong) {
  const Buffer<Vec3d> bad(device(), "points", std::vector<Vec3d>{{0, 0, 0}, {1, NAN, 0}});
  EXPECT_THAT([&] { NeighbourIndex(device(), Numbers::of(bad)); }, refused_with("point 1 is at (1, nan, 0)"));
  const Buffer<Vec3d> good(device(), "points", std::vector<Vec3d>{{0, 0, 0}, {1, 0, 0}});
  NeighbourIndex index(device(), Numbers::of(good));
  EXPECT_THAT([&] { index.count({-1}); }, refused_with("the cutoff is -1"));
  EXPECT_THAT([&] { index.count({1, Numbers::of(bad)}); }, refused_with("query 1"));
  EXPECT_THAT([&] { index.count({1, Numbers::of(good, 2)}); }, refused_with("but the queries have 2"));
  EXPECT_THAT([&] { index.nearest(2); }, refused_with("only 1 other point"));
  EXPECT_THAT([&] { Lattice({Vec3d{1, 0, 0}, {2, 0, 0}, {0, 0, 1}}, {true, true, true}); }, refused_with("flat"));
}

TEST_P(Queries, ReuseTheirStructureAndCanBeCancelled) {
  const Buffer<Vec3d> given(device(), "points", uniform_points(Box::with(Boundary::wall, {9, 9, 9}), 3000, 1));
  NeighbourIndex index(device(), Numbers::of(given));
  const double reach = index.prepare({1}).plan().reach;
  EXPECT_EQ(index.prepare({0.9}).plan().reach, reach);
  EXPECT_EQ(index.count({0.9}).download(), NeighbourIndex(device(), Numbers::of(given)).count({0.9}).download());
  if (on_gpu()) return;
  const auto cancel = [](double /*share*/, const std::string& /*next*/) { throw Error("cancelled"); };
  EXPECT_THAT([&] { NeighbourIndex(device(), Numbers::of(given), {}, {.progress = cancel}).list({1}); },
              refused_with<Error>("cancelled"));
}

TEST_P(Queries, AreRacedAndVerified) {
  const Buffer<Vec3d> given(device(), "points", uniform_points(Box::with(Boundary::wall, {9, 9, 9}), 300, 1));
  const std::vector<Index> counts = NeighbourIndex(device(), Numbers::of(given)).count({1}).download();
  for (const RaceEntry& row : race_query(device(), {.points = Numbers::of(given), .within = {1}}).rows) {
    EXPECT_TRUE(row.verified) << row.structure;
    EXPECT_EQ(row.pairs, std::reduce(counts.begin(), counts.end())) << row.structure;
  }
  const RaceReport nearest = race_query(device(), {.points = Numbers::of(given), .nearest = 3});
  EXPECT_TRUE(nearest.rows[0].verified);
  EXPECT_EQ(nearest.rows[0].pairs, 900);
}

}  // namespace
}  // namespace cellglass
