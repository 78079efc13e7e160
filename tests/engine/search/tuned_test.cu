// Every tuned kernel against its plain twin.
#include <hwy/targets.h>
#include <rapidcheck.h>

#include <algorithm>

#include "engine/core/random.hpp"
#include "engine/search/neighbour_pass.hpp"
#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(TunedKernels);

/// A digest of what one particle's loop visited, in what order, and of its tally.
struct Digest {
  std::uint64_t value = 0;

  CELLGLASS_HD void add(std::uint64_t word) { value = scramble(value + word); }
  CELLGLASS_HD void operator()(Index j, Vec3 separation, float squared) {
    add(j);
    for (const float number : {separation.x, separation.y, separation.z, squared}) add(bits_of(number + 0.0F));
  }
};

/// With `as_a_gpu`, a CPU too follows the GPU's way.
template <class Loop, bool as_a_gpu>
struct TakeDigests {
  Loop neighbours;
  std::uint64_t* digests;
  bool with_candidates;

  CELLGLASS_HD void operator()(Index i) const {
    Digest digest;
    const auto visit = [&](Index j, Vec3 separation, float squared) { digest(j, separation, squared); };
    Tally tally;
    if constexpr (!as_a_gpu) {
      tally = neighbours.for_each(i, visit);
    } else {
      tally = neighbours.test_offers(neighbours, i, visit);
    }
    digest.add(tally.neighbours);
    digest.add(with_candidates ? tally.candidates : 0);
    digests[i] = digest.value;
  }
};

template <bool as_a_gpu, class Loop>
std::vector<std::uint64_t> digests_of(const Particles& particles, const Loop& loop, bool with_candidates = true) {
  const Buffer<std::uint64_t> digests(particles.device(), "test", particles.size());
  launch(particles.device(), {"test"}, digests.size(),
         TakeDigests<Loop, as_a_gpu>{loop, digests.data(), with_candidates});
  return digests.download();
}

template <class Loop, class View>
bool matches_plain(const Particles& particles, const Loop& tuned, const View& view) {
  const Neighbours<View> plain{view, tuned.space, tuned.cutoff, tuned.positions};
  const std::vector<std::uint64_t> expected = digests_of<false>(particles, plain);
  return digests_of<false>(particles, tuned) == expected && digests_of<true>(particles, tuned) == expected;
}

void check_loops_in_random_boxes(const DeviceOptions& options) {
  EXPECT_TRUE(rc::check([&] {
    Random random(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()), 0);
    const auto side = [&] { return 2.4 + 12.0 * random.uniform() * random.uniform(); };
    Box box = Box::with(Boundary::open, {side(), side(), random.bits() % 4 == 0 ? 0 : side()});
    for (int axis = 0; axis < box.dimensions; ++axis)
      box.boundaries[axis] = static_cast<Boundary>(random.bits() % 4 % 3);
    if (random.bits() % 3 == 0) {
      const auto lean = [&] { return 0.7 * (random.uniform() - 0.5); };
      box.xy = lean() * box.lengths.x;
      box.xz = box.dimensions == 3 ? lean() * box.lengths.x : 0;
      box.yz = box.dimensions == 3 ? lean() * box.lengths.y : 0;
      box = box.scaled(std::max(1.0, 1.2 / box.largest_cutoff()));
    }
    Device device(options);
    Particles particles(device, box, uniform_points(box, *rc::gen::element(1U, 37U, 500U, 1500U), random.bits()));
    SearchOptions search{.cutoff = 1, .structure = "counting", .cell_size = *rc::gen::element(1.0, 1.0, 0.3, 0.5, 2.2)};
    search.x_subdivisions = *rc::gen::element(1, 1, 4);
    const TunedLoop loop(particles, search.cutoff, nullptr);

    Search cells(particles, search);
    cells.build();
    RC_ASSERT(cells.kernels() == Kernels::tuned);
    const Counting& counting = *cells.as<Counting>();
    RC_ASSERT(matches_plain(particles, SievedNeighbours{loop, counting.view(), counting.sieve()}, counting.view()));
    search.structure = "verlet";
    for (const ListForm form : {ListForm::table, ListForm::masks}) {
      search.list_form = form;
      Search lists(particles, search);
      lists.build();
      RC_ASSERT(lists.kernels() == Kernels::tuned);
      const Verlet& verlet = *lists.as<Verlet>();
      RC_ASSERT(verlet.has_masks() == (form == ListForm::masks));
      RC_ASSERT(matches_plain(particles, ListedNeighbours{loop, verlet.view()}, verlet.view()));
      if (verlet.has_masks())
        RC_ASSERT(matches_plain(particles, MaskedNeighbours{loop, verlet.masks()}, verlet.view()));
      // The list itself is what the plain loop finds within the cutoff and the skin.
      const Cutoff reach(search.cutoff + verlet.skin());
      const Neighbours<Verlet::View> listed{verlet.view(), loop.space, Cutoff(1e9), loop.positions};
      const Neighbours<Counting::View> close{verlet.cells(), loop.space, reach, loop.positions};
      RC_ASSERT(digests_of<false>(particles, listed, false) == digests_of<false>(particles, close, false));
    }
  }));
}

TEST_P(TunedKernels, LoopsVisitWhatThePlainOnesDoBitForBitAndInOrder) { check_loops_in_random_boxes(options()); }

void expect_same_physics(const std::string& scene, const std::string& structure, const DeviceOptions& options) {
  const auto run = [&](const char* kernels) {
    Simulation simulation(recipe_of(scene, {{"particles", "864"}, {"structure", structure}, {"kernels", kernels}}),
                          options);
    simulation.advance(20);
    EXPECT_EQ(simulation.search().kernels() == Kernels::tuned, kernels == std::string_view("tuned"));
    return std::pair(simulation.particles().values_by_id<Packed>("velocity"), simulation.totals());
  };
  const auto [tuned, tuned_totals] = run("tuned");
  const auto [plain, plain_totals] = run("plain");
  for (Index id = 0; id < 864; ++id) ASSERT_LT(length(tuned[id].vector - plain[id].vector), 1e-3) << scene << structure;
  EXPECT_NEAR(tuned_totals.potential, plain_totals.potential, 0.05);
  EXPECT_NEAR(tuned_totals.virial, plain_totals.virial, 0.5);
}

TEST_P(TunedKernels, EveryModelMovesAsOnThePlainOnes) {
  for (const char* scene : {"melt", "grains", "dam-break", "crystal-2d", "flock"}) {
    for (const char* structure : {"counting", "verlet"}) expect_same_physics(scene, structure, options());
  }
}

TEST(VectorInstructions, EachSetThatThisProcessorHasGivesTheSameAnswers) {
  const DeviceOptions cpu{.backend = BackendChoice::cpu};
  std::vector<std::string> tried;
  for (const std::int64_t all_better : {HWY_AVX3 - 1, HWY_AVX2 - 1, HWY_SSE2 - 1}) {
    hwy::DisableTargets(all_better);
    if (std::ranges::count(tried, simd_name()) > 0) continue;
    tried.push_back(simd_name());
    check_loops_in_random_boxes(cpu);
    expect_same_physics("melt", "verlet", cpu);
  }
  hwy::DisableTargets(0);
  EXPECT_THAT(tried, testing::Contains("SSE2"));
}

struct CountPassing {
  SievedNeighbours neighbours;
  std::uint64_t* passed;

  CELLGLASS_HD void operator()(Index i) const {
    Index count = 0;
    Sifting(neighbours.view, neighbours.sieve, neighbours.positions[i]).for_each_two(i, [&](Index a, Index b) {
      count += (a != i ? 1 : 0) + (b != i ? 1 : 0);
    });
    atomic_add(*passed, count);
  }
};

TEST_P(TunedKernels, TheSieveLetsFewOthersThrough) {
  for (const auto& [boundary, tilt] :
       {std::pair(Boundary::periodic, 0), {Boundary::wall, 0}, {Boundary::periodic, 8}}) {
    Box box = Box::with(boundary, {25, 25, 25});
    box.xy = tilt;
    Particles particles(device(), box, uniform_points(box, 13'000, 1));
    Search search(particles, {.cutoff = 2.5});
    search.build();
    search.count_neighbours();
    const Counting& cells = *search.as<Counting>();
    const Buffer<std::uint64_t> passed(device(), "test", 1);
    launch(device(), {"test"}, particles.size(),
           CountPassing{{TunedLoop(particles, 2.5, nullptr), cells.view(), cells.sieve()}, passed.data()});
    EXPECT_THAT(static_cast<double>(passed.read()) / static_cast<double>(totals_of(particles).neighbours),
                testing::AllOf(testing::Ge(1), testing::Lt(tilt == 0 ? 1.15 : 1.25)));
  }
}

// Along x a particle then reaches over two cells and one slice, in place of three cells.
TEST_P(TunedKernels, SlicingTheCellsTrimsTheCandidates) {
  const Box box = Box::with(Boundary::periodic, {10.01, 10.01, 10.01});
  Particles particles(device(), box, uniform_points(box, 20'000, 6));
  for (const int slices : {1, 2, 4, 8}) {
    Search search(particles, {.cutoff = 1, .x_subdivisions = slices});
    search.build();
    search.count_neighbours();
    EXPECT_NEAR(static_cast<double>(totals_of(particles).candidates) / 20'000, 20 * 9 * (2 + 1.0 / slices), 3);
  }
}

/// The offsets, and the ids in memory order but sorted within each cell.
std::vector<Index> cell_list_of(const Search& search) {
  const Particles& particles = search.particles();
  const Counting::View cells = search.as<Counting>()->view();
  std::vector<Index> all = download(particles.device(), cells.offsets, cells.keys() + 1);
  const auto next = download(particles.device(), particles.positions().next, particles.size());
  const auto current = download(particles.device(), particles.positions().current, particles.size());
  std::vector<Index> ids = download(particles.device(), cells.content(), particles.size());
  for (Index k = 0; k < ids.size(); ++k) ids[k] = next[ids[k]].id == current[k].id ? current[k].id : no_index;
  for (Index key = 0; key < cells.keys(); ++key) std::sort(ids.begin() + all[key], ids.begin() + all[key + 1]);
  all.insert(all.end(), ids.begin(), ids.end());
  return all;
}

bool launches(Device& device, std::string_view label, const std::function<void()>& work) {
  device.timings().enable(true);
  work();
  device.timings().enable(false);
  device.timings().end_frame();
  return std::ranges::count(device.timings().end_frame(), label, &KernelTime::name) > 0;
}

TEST_P(TunedKernels, TheBuildGivesThePlainCellListAgainAndAgain) {
  for (const double side : {2.0, 16.0, 16.9, 45.0, 60.0}) {  // round the sizes at which the scan changes
    const Box box = Box::with(Boundary::periodic, {side, side, side + 1});
    Particles particles(device(), box, uniform_points(box, 20'000, 2));
    Search plain(particles, {.cutoff = 1, .kernels = Kernels::plain});
    plain.build();
    const std::vector<Index> expected = cell_list_of(plain);
    Search tuned(particles, {.cutoff = 1});
    for (int build = 0; build < 2; ++build) {
      tuned.build();
      EXPECT_TRUE(cell_list_of(tuned) == expected) << side;
    }
  }
}

TEST_P(TunedKernels, TheBuildSortsManyScatteredParticlesAndCountsThemOnceTheyAreInOrder) {
  const auto count = static_cast<Index>(device().backend().hardware().cache_bytes / 32 + 1000);
  const Box box = Box::with(Boundary::periodic, {100, 100, 100});
  std::vector<Vec3d> points = uniform_points(box, count, 3);
  for (Index i = 0; i < count; i += 20) points[i].z = 50 + points[i].z / 100;  // too crowded for a GPU's block to sort
  Particles particles(device(), box, points);
  Search plain(particles, {.cutoff = 1, .kernels = Kernels::plain});
  plain.build();
  plain.count_neighbours();
  const std::vector<Index> expected = cell_list_of(plain);
  const std::uint64_t neighbours = totals_of(particles).neighbours;

  Search tuned(particles, {.cutoff = 1});
  EXPECT_TRUE(launches(device(), on_gpu() ? "partition" : "sort", [&] { tuned.build(); }));
  EXPECT_TRUE(cell_list_of(tuned) == expected);
  tuned.count_neighbours();
  EXPECT_EQ(totals_of(particles).neighbours, neighbours);
  particles.shuffle(1);  // so that an id no longer tells where its particle came from
  EXPECT_TRUE(launches(device(), on_gpu() ? "partition" : "sort", [&] { tuned.build(); }));
  EXPECT_TRUE(cell_list_of(tuned) == expected);
  particles.copy_to_next();
  tuned.build();
  EXPECT_TRUE(launches(device(), "scatter", [&] { tuned.build(); }));
  EXPECT_TRUE(cell_list_of(tuned) == expected);
}

TEST_P(TunedKernels, AFewCrowdedParticlesPutTheListBackInAnAssociation) {
  const Box box = Box::with(Boundary::periodic, {40, 40, 40});
  std::vector<Vec3d> points = uniform_points(box, 20'000, 4);
  for (Index i = 0; i < 400; ++i) points[i] = points[i] / 100;
  Particles particles(device(), box, points);
  Search search(particles, {.cutoff = 1, .structure = "verlet"});
  search.build();
  EXPECT_EQ(search.kernels(), Kernels::plain);
  EXPECT_EQ(search.pairs(), found_pairs(device(), box, points, {.cutoff = 1, .structure = "sorted"}));

  for (Index i = 400; i < 4500; ++i) points[i] = points[i] / 25;
  Particles crowded(device(), box, points);
  Search masked(crowded, {.cutoff = 1, .structure = "verlet", .list_form = ListForm::masks});
  masked.build();
  EXPECT_FALSE(masked.as<Verlet>()->has_masks());
  EXPECT_EQ(masked.pairs(), found_pairs(device(), box, points, {.cutoff = 1, .structure = "sorted"}));
}

TEST_P(TunedKernels, SteppingUsesThePlainOnesAndRunningGoesBack) {
  for (const char* structure : {"counting", "verlet"}) {
    const Recipe recipe = recipe_of("melt", {{"particles", "500"}, {"structure", structure}});
    Simulation stepped(recipe, options(true));
    stepped.advance(3);
    stepped.advance_stage();
    EXPECT_EQ(stepped.search().kernels(), Kernels::plain);
    stepped.advance(6);
    EXPECT_EQ(stepped.search().kernels(), Kernels::tuned);
    Simulation free(recipe, options(true));
    free.advance(10);
    EXPECT_EQ(stepped.state_hash(), free.state_hash()) << structure;
  }
}

TEST_P(TunedKernels, TheMeltTakesAtMost128BytesAParticle) {
  Simulation simulation(recipe_of("melt", {{"particles", "32000"}}), options());
  simulation.advance(2);
  EXPECT_LE(simulation.device().allocator().bytes_in_use(), 128 * 32'000);
}

TEST_P(TunedKernels, ListsPassTwoToThe32Entries) {
  if (!on_gpu() || device().backend().free_bytes() < std::size_t{24} << 30) GTEST_SKIP() << "it takes a 20 GB list";
  constexpr std::uint64_t count = 66'000;
  const Box box = Box::with(Boundary::periodic, {10, 10, 10});
  Particles particles(device(), box, uniform_points(Box::with(Boundary::periodic, {0.1, 0.1, 0.1}), count, 5));
  for (const Kernels kernels : {Kernels::tuned, Kernels::plain}) {
    Search search(particles, {.cutoff = 1, .structure = "verlet", .kernels = kernels});
    search.build();
    search.count_neighbours();
    EXPECT_EQ(search.kernels(), kernels);
    EXPECT_EQ(totals_of(particles).neighbours, count * (count - 1));
  }
}

}  // namespace
}  // namespace cellglass
