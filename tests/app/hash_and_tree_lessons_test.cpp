// What the lessons on the spatial hash and the tree claim, against figures worked out afresh from the particles.
#include <set>

#include "tests/app/lesson_reader.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(UnevenLessons);

/// The occupied cells of each bucket, from the table's rows.
std::vector<std::set<Index>> cells_by_bucket(const Search& search, const Census& census) {
  const Hashed::View table = search.as<Hashed>()->view();
  const std::vector<std::uint32_t> offsets = download(search.particles().device(), table.offsets, table.buckets + 1);
  std::vector<std::set<Index>> cells(table.buckets);
  for (Index bucket = 0; bucket < table.buckets; ++bucket) {
    for (Index i = offsets[bucket]; i < offsets[bucket + 1]; ++i) cells[bucket].insert(census.key(census.cell_of(i)));
  }
  return cells;
}

double occupied_cells(const Census& census) {
  return std::round(static_cast<double>(census.members.size()) * (1 - census.share_empty()));
}

/// The particles in the buckets of the cells near one particle, each as often as it is read.
double particles_read(const Search& search, const Census& census, Index own) {
  const std::vector<std::set<Index>> buckets = cells_by_bucket(search, census);
  double read = 0;
  for (const int y : census.layers(1, own)) {
    for (const int x : census.layers(0, own)) {
      for (const Index cell : buckets[search.as<Hashed>()->view().bucket_of({x, y, 0})])
        read += static_cast<double>(census.members[cell].size());
    }
  }
  return read;
}

TEST_P(UnevenLessons, SpatialHashingIsTrue) {
  LessonReader lesson("spatial-hashing", options());
  lesson.next("one of {buckets} buckets, however large space is. Here {hashed_cells} cells");
  EXPECT_EQ(lesson["buckets"], 600);
  EXPECT_EQ(lesson["hashed_cells"], occupied_cells(lesson.census()));
  lesson.next("still count, scan and fill");
  EXPECT_THAT(lesson.stages(), testing::IsSupersetOf({"count", "scan", "fill"}));

  lesson.next("some cells have to share");
  EXPECT_EQ(lesson["buckets"], 60) << "as the question says";
  EXPECT_GT(lesson["hashed_cells"], 60);
  double colliding = 0;
  for (const std::set<Index>& cells : cells_by_bucket(lesson.search(), lesson.census()))
    colliding += cells.size() > 1 ? static_cast<double>(cells.size()) : 0;
  EXPECT_NEAR(lesson["colliding"], 100 * colliding / lesson["hashed_cells"], 0.501);

  const auto expect_strangers_counted = [&] {
    lesson.expect_selection_counted();
    const Census census = lesson.census();
    const double read = particles_read(lesson.search(), census, census.index_of(310));
    EXPECT_EQ(lesson["selected_strangers"], read - 1 - lesson["selected_candidates"]);
    return read;
  };
  lesson.next("{selected_strangers} strangers");
  expect_strangers_counted();
  EXPECT_GT(lesson["selected_strangers"], 0);
  lesson.next("it reads some twice");
  EXPECT_GT(expect_strangers_counted(), 600) << "more than there are";
  lesson.next("the birds are in {hashed_cells} of them");
  EXPECT_EQ(lesson["hashed_cells"], occupied_cells(lesson.census()));
  EXPECT_LT(lesson["buckets"], static_cast<double>(lesson.census().members.size()));
}

/// Follows the tree's runs of particles, and makes its own boxes for them.
struct TreeCensus {
  Census census;
  std::vector<Tree::Node> nodes;
  Index selected;
  std::vector<int> at_level = std::vector<int>(Tree::most_levels);
  int leaves = 0, depth = 0, tested = 0, entered = 0;
  Index candidates = 0, next_particle = 0;

  TreeCensus(const Search& search, ParticleId id)
      : census(search),
        nodes(download(search.particles().device(), search.as<Tree>()->view().nodes, census.size())),
        selected(census.index_of(id)) {
    descend(0, 1, true);
  }

  bool is_in_reach(const Tree::Branch& branch) const {
    double squared = 0;
    for (int axis = 0; axis < census.box.dimensions; ++axis) {
      const auto [low, high] = std::ranges::minmax(std::span(census.points).subspan(branch.first, branch.count), {},
                                                   [&](Vec3d point) { return point[axis]; });
      double gap = HUGE_VAL;
      for (const int image : {-1, 0, 1}) {
        const double at = census.points[selected][axis] + (census.wraps(axis) ? image : 0) * census.box.lengths[axis];
        gap = std::min(gap, std::max({0.0, low[axis] - at, at - high[axis]}));
      }
      squared += gap * gap;
    }
    return squared < census.cutoff * census.cutoff;
  }

  void descend(Index node, int level, bool is_visited) {
    for (int side = 0; side < 2; ++side) {
      const Tree::Branch& branch = nodes[node].sides[side];
      ++at_level[level];
      tested += is_visited ? 1 : 0;
      const bool enters = is_visited && is_in_reach(branch);
      if (branch.count > 16) {
        descend(branch.node(side), level + 1, enters);
        continue;
      }
      EXPECT_EQ(std::exchange(next_particle, branch.first + branch.count), branch.first) << "leaves tile the array";
      ++leaves;
      depth = std::max(depth, level);
      entered += enters ? 1 : 0;
      candidates += enters ? branch.count : 0;
    }
  }
};

TEST_P(UnevenLessons, ATreeOfBoxesIsTrue) {
  LessonReader lesson("a-tree-of-boxes", options());
  lesson.next("each half gets a box");
  EXPECT_EQ(lesson["tree_boxes"], 2);
  lesson.next("level 4 has {tree_boxes} boxes");
  EXPECT_EQ(lesson["tree_boxes"], 16);
  EXPECT_EQ(TreeCensus(lesson.search(), 0).at_level[4], 16);
  lesson.next("There are {tree_leaves}, and the deepest is at level {tree_depth}");
  EXPECT_EQ(lesson["tree_leaves"], TreeCensus(lesson.search(), 0).leaves);
  EXPECT_EQ(lesson["tree_depth"], TreeCensus(lesson.search(), 0).depth);

  lesson.next("tests {selected_boxes} boxes and enters {selected_leaves} leaves");
  const TreeCensus path(lesson.search(), 310);
  EXPECT_EQ(path.next_particle, 600);
  EXPECT_EQ(lesson["selected_boxes"], path.tested);
  EXPECT_EQ(lesson["selected_leaves"], path.entered);
  EXPECT_EQ(lesson["selected_candidates"], path.candidates - 1);
  lesson.next("After keys and sort, link");
  EXPECT_THAT(lesson.stages(), testing::IsSupersetOf({"keys", "sort", "link", "fit"}));
  lesson.next("{tree_leaves} leaves in them, go where the birds are");
  EXPECT_EQ(lesson["tree_leaves"], TreeCensus(lesson.search(), 0).leaves);
}

}  // namespace
}  // namespace cellglass
