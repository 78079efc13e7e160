#include <rapidcheck.h>

#include <algorithm>

#include "engine/core/random.hpp"
#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Structures);

Box any_box(Random& random) {
  const auto side = [&] { return 4 + 10.0 * random.uniform(); };
  Box box = Box::with(Boundary::open, {side(), side(), random.bits() % 3 == 0 ? 0 : side()});
  for (int axis = 0; axis < box.dimensions; ++axis) box.boundaries[axis] = static_cast<Boundary>(random.bits() % 4 % 3);
  if (random.bits() % 2 == 0) {
    box.xy = (random.uniform() - 0.5) * box.lengths.x;
    box.xz = box.dimensions == 3 ? (random.uniform() - 0.5) * box.lengths.x : 0;
    box.yz = box.dimensions == 3 ? (random.uniform() - 0.5) * box.lengths.y : 0;
  }
  box.origin = {1000 * random.normal(), random.normal(), 0};
  return box;
}

enum class Pattern : std::uint8_t { uniform, clustered, coincident, on_a_line, on_the_faces };

std::vector<Vec3d> points_in(const Box& box, Pattern pattern, Index count, Random& random) {
  std::vector<Vec3d> points = uniform_points(box, count, random.bits());
  for (Index i = 0; i < count; ++i) {
    Vec3d f = box.fractions(points[i]);
    if (pattern == Pattern::clustered) f = f * 0.08 + Vec3d{1, 1, 1} * (0.46 * (i % 3));
    if (pattern == Pattern::coincident) f = box.fractions(points[i % 5]);
    if (pattern == Pattern::on_a_line) f = {f.x, 0.5, 0.5};
    if (pattern == Pattern::on_the_faces) f[static_cast<int>(i) % box.dimensions] = i % 2;
    if (box.is_periodic(0)) f.x += static_cast<double>(i % 7) - 3;
    if (box.dimensions == 2) f.z = 0;
    points[i] = box.point_at(f);
  }
  return points;
}

TEST_P(Structures, AllFindBruteForcesExactPairsInEveryKindOfBox) {
  for (const Pattern pattern :
       {Pattern::uniform, Pattern::clustered, Pattern::coincident, Pattern::on_a_line, Pattern::on_the_faces}) {
    EXPECT_TRUE(rc::check([&] {
      Random random(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()), static_cast<ParticleId>(pattern));
      const Box box = any_box(random);
      const std::vector<Vec3d> points = points_in(box, pattern, *rc::gen::element(2U, 33U, 300U), random);
      SearchOptions search{.cutoff = std::min(box.largest_cutoff(), 0.3 + 4 * random.uniform()),
                           .cell_size = *rc::gen::element(1.0, 1.0, 0.3, 0.5, 2.2),
                           .skin = 0.4 * random.uniform(),
                           .curve = static_cast<CurveKind>(random.bits() % 3),
                           .slot_layout = static_cast<SlotLayout>(random.bits() % 2),
                           .reorder = random.bits() % 3 != 0,
                           .x_subdivisions = *rc::gen::element(1, 1, 3, 8),
                           .buckets = *rc::gen::element(2.0, 0.1, 0.01)};
      const std::vector<Pair> certain = true_pairs(box, points, search.cutoff * (1 - 2e-6));
      const std::vector<Pair> possible = true_pairs(box, points, search.cutoff * (1 + 2e-6));

      Device own(options(random.bits() % 2 == 0));
      search.structure = "brute";
      const std::vector<Pair> brute = found_pairs(own, box, points, search);
      RC_ASSERT(std::ranges::includes(brute, certain));
      RC_ASSERT(std::ranges::includes(possible, brute));
      for (const std::string& structure : structure_names()) {
        search.structure = structure;
        RC_LOG() << structure << '\n';
        RC_ASSERT(found_pairs(own, box, points, search) == brute);
      }
      search.kernels = Kernels::plain;
      for (const char* structure : {"counting", "verlet"}) {
        search.structure = structure;
        RC_ASSERT(found_pairs(own, box, points, search) == brute);
      }
    }));
  }
}

TEST_P(Structures, CountingKeepsParticlesInCellOrderWithTheirAttributes) {
  const Box box = Box::with(Boundary::periodic, {9, 9, 9});
  Particles particles(device(), box, uniform_points(box, 2000, 4));
  std::vector<Vec3> marks(2000);
  for (Index id = 0; id < 2000; ++id) marks[id] = {static_cast<float>(id), 1, 2};
  device().copy_now(particles.carry<Vec3>("mark").next, marks.data(), marks.size() * sizeof(Vec3));
  Search search(particles, {.cutoff = 1});
  search.build();
  const Grid grid = search.grid();
  EXPECT_TRUE(std::ranges::is_sorted(download(device(), particles.positions().current, 2000), {},
                                     [&](const Position& p) { return grid.index_of(grid.cell_of(p)); }));
  EXPECT_EQ(particles.values_by_id<Vec3>("mark"), marks);
}

TEST_P(Structures, RebuildWithoutAllocating) {
  const Box box = Box::with(Boundary::periodic, {9, 9, 9});
  Particles particles(device(), box, uniform_points(box, 2000, 5));
  for (const std::string& structure : structure_names()) {
    Search search(particles, {.cutoff = 1, .structure = structure});
    search.build();
    const std::uint64_t allocations = device().allocator().allocations();
    particles.copy_to_next();
    search.invalidate();
    search.build();
    EXPECT_EQ(device().allocator().allocations(), allocations) << structure;
  }
}

TEST_P(Structures, VerletListsAreReusedAndNeverMissAPair) {
  Simulation simulation(recipe_of("melt", {{"particles", "500"}, {"structure", "verlet"}, {"temperature", "3"}}),
                        options());
  for (int step = 0; step < 60; ++step) {
    simulation.advance(1);
    const std::vector<Pair> found = simulation.search().pairs();
    ASSERT_EQ(found,
              found_pairs(device(), simulation.particles().box(), simulation.particles().points(), {.cutoff = 2.5}));
  }
  const Verlet::State state = read(simulation.device(), simulation.search().as<Verlet>()->state());
  EXPECT_GT(state.rebuilds, 4);
  EXPECT_LT(state.rebuilds, 25);
}

TEST_P(Structures, TheSkinShrinksInASmallBox) {
  const Box box = Box::with(Boundary::periodic, {8, 8, 8});
  Particles particles(device(), box, uniform_points(box, 10, 6));
  EXPECT_NEAR(Search(particles, {.cutoff = 3.9, .structure = "verlet"}).as<Verlet>()->skin(), 0.1, 1e-12);
}

}  // namespace
}  // namespace cellglass
