// Names and headers that an earlier release offered, and that have since been renamed.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#ifdef __CUDACC__
#pragma nv_diag_suppress 1215, 1444
#endif

#include "engine/analysis/baselines.hpp"
#include "engine/analysis/cell_fields.hpp"
#include "engine/analysis/drawing.hpp"
#include "engine/analysis/inspection.hpp"
#include "engine/analysis/observer.hpp"
#include "engine/analysis/oracle.hpp"
#include "engine/analysis/pair_distribution.hpp"
#include "engine/analysis/race.hpp"
#include "engine/analysis/snapshot.hpp"
#include "engine/analysis/splat.hpp"
#include "engine/analysis/subject.hpp"
#include "engine/analysis/summary.hpp"
#include "engine/device/cache_hints.hpp"
#include "engine/search/arrays.hpp"
#include "engine/search/settle.hpp"
#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST(ReleasedEngine, KeepsItsFunctionsAndMembers) {
  Index counters[2] = {4, 7};
  EXPECT_EQ(take_ticket<1>(counters, 1), 7);
  EXPECT_EQ(atomic_swap_if(*lingering(fleeting(counters)), 4, 9), 4);
  const cellglass::Run<Index> run{counters, 2};
  EXPECT_EQ(lesser(run[0], run[1]), 8);
  EXPECT_EQ(greater<Index>(run[0], 3), 9);

  Device device({.backend = BackendChoice::cpu});
  const Box box = Box::with(Boundary::periodic, {6, 6, 6});
  const std::vector<Vec3d> points = uniform_points(box, 100, 1);
  Particles particles(device, box, points);
  const auto [current, staged] = particles.positions();
  EXPECT_EQ(staged, particles.positions().staged);
  EXPECT_NE(current, staged);
  std::fill_n(particles.carry<Packed>("velocity").current, 100, Packed{{0, 3, 4}, 2});
  particles.stage();
  Search search(particles, {.cutoff = 1.5, .cell_slices = 2});
  search.build();
  EXPECT_EQ(search.grid().shape(), dense_grid(std::as_const(particles), 1.5, 1).sliced(2).shape());
  EXPECT_EQ(search.arrays()[1].value, NamedArray::Meaning::staged_particle);
  EXPECT_EQ(inspect_arrays(search).staged.size(), 100);
  EXPECT_EQ(totals_of(particles).kinetic, 100 * 25) << "a velocity's scalar part was its mass";
  std::vector<float> samples(100);
  sample_quantities(search, Quantities{{Quantity::speed}, 1}, samples.data());
  EXPECT_THAT(samples, testing::Each(5));

  const Course course{points, box, {.cutoff = 1.5}, device.options()};
  const RaceResult result = race(course, 1, [](double, const std::string&) {});
  EXPECT_EQ(result.rows[0].pairs, true_pairs(box, points, 1.5).size());
  EXPECT_EQ(result.rows[0].excuse, "");
}

TEST(ReleasedEngine, KeepsItsParameterNames) {
  const Recipe recipe = recipe_of("grains", {{"tilt", "30"}, {"cell_slices", "2"}});
  EXPECT_EQ(recipe.settings.get("gravity_angle"), 30);
  EXPECT_EQ(recipe.settings.get("x_subdivisions"), 2);
}

TEST(ReleasedEngine, LeavesTheStandardMinAndMaxUnambiguous) {
  using namespace std;  // NOLINT(google-build-using-namespace): as a user's program may
  EXPECT_EQ(min(short{2}, short{3}) + max(2.5L, 1.0L), 4.5);
}

}  // namespace
}  // namespace cellglass
