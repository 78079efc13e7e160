// A structure and a model from outside the engine, each one file and one line; and indices apart from any search.
#include <numeric>

#include "examples/heat.hpp"
#include "examples/sweep.hpp"
#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(FromOutside);

static_assert(SpatialIndex<example::Sweep> && !HasCells<example::Sweep>);

TEST_P(FromOutside, AStructureWithNoCellsFindsEveryPair) {
  Box tilted = Box::with(Boundary::periodic, {9, 7, 8});
  tilted.xy = 2.5;
  for (const Box& box : {tilted, Box::with(Boundary::wall, {9, 7, 8}), Box::with(Boundary::periodic, {2.6, 30, 0})}) {
    for (const Index count : {0, 1, 700}) {
      const std::vector<Vec3d> points = uniform_points(box, count, count);
      const SearchOptions sweep{.cutoff = 1.3, .structure = "sweep", .structures = {structure_type<example::Sweep>()}};
      EXPECT_EQ(found_pairs(device(), box, points, sweep), true_pairs(box, points, 1.3));
    }
  }
}

TEST_P(FromOutside, AStructureWithNoCellsRunsABuiltInModelAndIsWatchedAndRaced) {
  Recipe recipe = recipe_of("melt", {{"particles", "500"}, {"structure", "brute"}});
  Simulation brute(recipe, options());
  add_structure(recipe, structure_type<example::Sweep>());
  EXPECT_THAT([&] { add_structure(recipe, structure_type<example::Sweep>()); }, refused_with("already"));
  recipe.settings.set("structure", "sweep");
  Simulation sweep(recipe, options());
  for (Simulation* simulation : {&brute, &sweep}) simulation->advance(20);
  EXPECT_NEAR(reading(sweep, "pressure"), reading(brute, "pressure"), 1e-3);
  EXPECT_FALSE(sweep.search().describe().has_cells);
  EXPECT_EQ(std::ranges::count(sweep.stages(), "sweep.keys", &Stage::id), 1);

  Observer observer(sweep.device());
  observer.observe(sweep.subject(), {.selected = 5, .warps = true, .pair_distribution = true});
  observer.catch_up();
  EXPECT_EQ(observer.snapshot().pairs(), brute.totals().neighbours / 2);
  EXPECT_EQ(observer.snapshot().summary.selection.tally.neighbours, brute.particles().column_by_id("neighbours")[5]);

  const std::vector<Vec3d> points = sweep.particles().points();
  const RaceReport report = run_race({points, sweep.particles().box(), sweep.search().options(), options()}, 1,
                                     [](double, const std::string&) {});
  EXPECT_EQ(
      std::ranges::count_if(report.rows, [](const RaceEntry& row) { return row.structure == "sweep" && row.verified; }),
      1);
}

TEST_P(FromOutside, AModelsColumnIsColouredCountedExportedAndSaved) {
  Scene scene = scene_of(default_recipe(example::heat_model()));
  scene.display.set("colour_by", "heat");
  Simulation simulation(scene.recipe, options());
  simulation.advance(1);
  const std::vector<double> heat = simulation.particles().column_by_id("heat");
  EXPECT_NEAR(heat[0], 700, 1e-3) << "six neighbours each take a twentieth";
  EXPECT_EQ(std::ranges::count(heat, 50), 6);

  const Buffer<Sphere> spheres(simulation.device(), "spheres", 1000);
  const Buffer<float> texels(simulation.device(), "texels", Slice::plane_size);
  const Buffer<Marks> marks(simulation.device(), "marks", 1);
  Request request{.channels = {{.edges = Edges<float>({0, 1, 100, 1000}), .name = "heat"}}};
  request.colour_by(scene.display.at("colour_by").text());
  Observer observer(simulation.device());
  observer.observe(simulation.subject(), request, {spheres.data(), texels.data(), texels.data(), marks.data()});
  observer.catch_up();
  for (const Sphere& sphere : spheres.download()) ASSERT_EQ(sphere.value, heat[sphere.tag / 4]);
  EXPECT_THAT(observer.snapshot().summary.colour_range, testing::FieldsAre(0, heat[0]));
  EXPECT_THAT(observer.snapshot().channels[0].counts, testing::ElementsAre(993, 6, 1));

  const Scratch scratch;
  ParticleWriter writer(scratch / "heat.csv", Overwrite::refuse);
  writer.add({simulation.particles(), simulation.clock()});
  writer.commit();
  EXPECT_THAT(read_file(scratch / "heat.csv", 1 << 20),
              testing::ContainsRegex("^frame,id,x,y,z,neighbours,heat,flow\n0,0,[^\n]*,6,700,-3900\n"));

  Simulation resumed(scene.recipe, options());
  resumed.restore(simulation.save());
  EXPECT_EQ(resumed.particles().column_by_id("heat"), heat);
}

TEST_P(FromOutside, AnyNumberOfAttributesFollowTheirParticles) {
  constexpr std::array names{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k"};
  const Box box = Box::with(Boundary::periodic, {9, 9, 9});
  for (const std::string& structure : structure_names()) {
    Particles particles(device(), box, uniform_points(box, 600, 1));
    std::vector<std::vector<float>> values(names.size(), std::vector<float>(600));
    for (std::size_t k = 0; k < names.size(); ++k) {
      std::iota(values[k].begin(), values[k].end(), 1000 * k);
      particles.carry<float>(names[k]);
      particles.assign_by_id(names[k], std::as_bytes(std::span(values[k])));
    }
    Search search(particles, {.cutoff = 1.5, .structure = structure});
    for (int build = 0; build < 2; ++build) {
      particles.copy_to_next();
      for (const char* name : names) fill(device(), "spoil", particles.find<float>(name), 600, -1);
      search.build();
      for (std::size_t k = 0; k < names.size(); ++k)
        EXPECT_EQ(particles.values_by_id<float>(names[k]), values[k]) << structure;
    }
  }
}

template <class Query>
struct SumIdsNear {
  Query query;
  const Position* centres;
  Index* sums;

  CELLGLASS_HD void operator()(Index k) const {
    Index sum = 0;
    query.for_each(centres[k], [&](Index j, Vec3 /*separation*/, float /*squared*/) { sum += j + 1; });
    sums[k] = sum;
  }
};

template <class Structure>
void expect_index_answers(const Particles& particles, const Particles& centres, double cutoff) {
  PointIndex<Structure> index(IndexedPoints::fixed(particles), {.cutoff = cutoff});
  index.build();
  const Buffer<Index> sums(particles.device(), "sums", centres.size());
  launch(particles.device(), {"query"}, centres.size(),
         SumIdsNear<decltype(index.query())>{index.query(), centres.positions().current, sums.data()});
  const std::vector<Vec3d> points = particles.points();
  std::vector<Index> expected;
  for (const Vec3d& centre : centres.points()) {
    expected.push_back(0);
    for (Index j = 0; j < points.size(); ++j)
      expected.back() += image_distance(particles.box(), centre, points[j]) < cutoff ? j + 1 : 0;
  }
  EXPECT_EQ(sums.download(), expected) << Structure::name;
}

TEST_P(FromOutside, EveryIndexAnswersForAnyPointAndLeavesThePointsAsTheyLie) {
  for (const Boundary boundary : {Boundary::periodic, Boundary::wall}) {
    const Box box = Box::with(boundary, {9, 7, 8});
    const Particles particles(device(), box, uniform_points(box, 400, 2));
    const Particles centres(device(), box, uniform_points(box, 40, 3));
    const std::uint64_t arrangement = particles.arrangement();
    expect_index_answers<Counting>(particles, centres, 1.3);
    expect_index_answers<Slots>(particles, centres, 2);
    expect_index_answers<Sorted>(particles, centres, 0.9);
    expect_index_answers<Sparse>(particles, centres, 1.1);
    expect_index_answers<Verlet>(particles, centres, 1.6);
    expect_index_answers<Brute>(particles, centres, 3);
    expect_index_answers<example::Sweep>(particles, centres, 1.4);
    EXPECT_EQ(particles.arrangement(), arrangement);
  }
}

}  // namespace
}  // namespace cellglass
