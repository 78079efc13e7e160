// The figures on the panels, against counts made afresh from the particles' positions.
#include <numeric>
#include <set>

#include "app/panels/widgets/plot.hpp"
#include "tests/app/census.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(PanelFigures);

/// Each bar must count the values that lie under it as it is drawn.
void expect_bars(const Distribution& bars, const std::vector<double>& values) {
  for (std::size_t k = 0; k < bars.counts.size(); ++k) {
    const auto is_under = [&](double value) { return value > bars.edges[k] && value < bars.edges[k + 1]; };
    EXPECT_EQ(bars.counts[k], std::ranges::count_if(values, is_under)) << "from " << bars.edges[k];
  }
  EXPECT_EQ(bars.inside(), values.size());
}

void run_for(Viewer& viewer, int frames) {
  for (int frame = 0; frame < frames; ++frame) viewer.update(Pace::exact);
  viewer.refresh();
}

TEST_P(PanelFigures, OfBinsCountsAndTheLegendMatchACensus) {
  for (const char* structure : {"counting", "slots", "sorted", "sparse", "brute", "hashed"}) {
    SCOPED_TRACE(structure);
    Viewer viewer(small("droplets", {{"particles", "256"}, {"structure", structure}, {"selected", "77"}}),
                  Machine(options(true)));
    run_for(viewer, 3);
    const Census census(viewer.session().simulation().search());
    std::vector<double> hits, tests, occupancies;
    for (Index i = 0; i < 256; ++i) {
      hits.push_back(static_cast<double>(census.neighbours(i)));
      tests.push_back(static_cast<double>(census.candidates(i)));
    }
    for (const auto& members : census.members) {
      if (!members.empty()) occupancies.push_back(static_cast<double>(members.size()));
    }
    const Snapshot& seen = viewer.snapshot().seen;
    expect_bars(centred(seen.neighbours), hits);
    expect_bars(centred(seen.candidates), tests);
    expect_bars(centred(seen.occupancy), occupancies);

    const double all_hits = std::reduce(hits.begin(), hits.end());
    const double all_tests = std::reduce(tests.begin(), tests.end());
    const Index own = census.index_of(77);
    for (const auto& [name, value] : std::map<std::string, double>{{"particles", 256},
                                                                   {"hits", all_hits},
                                                                   {"tests", all_tests},
                                                                   {"pairs", all_hits / 2},
                                                                   {"cells", census.members.size()},
                                                                   {"fullest", census.fullest()},
                                                                   {"selected_neighbours", hits[own]},
                                                                   {"selected_candidates", tests[own]},
                                                                   {"selected_cells", census.cells_visited(own)}}) {
      EXPECT_EQ(measure(viewer.snapshot(), name), compact(value)) << name;
    }
    EXPECT_NEAR(std::stod(measure(viewer.snapshot(), "neighbours")), all_hits / 256, 0.0501);
    EXPECT_NEAR(std::stod(measure(viewer.snapshot(), "candidates")), all_tests / 256, 0.501);
    EXPECT_NEAR(std::stod(measure(viewer.snapshot(), "hit_rate")), 100 * all_hits / all_tests,
                5 * all_hits / all_tests);
    EXPECT_NEAR(std::stod(measure(viewer.snapshot(), "empty")), 100 * census.share_empty(), 0.501);
    EXPECT_EQ(census.members[census.key(seen.summary.fullest_cell)].size(), census.fullest());
    EXPECT_EQ(seen.summary.selection.index, own);
  }
}

TEST_P(PanelFigures, OfTheSlotTableMatchItsCellsAndItsMemory) {
  Viewer viewer(small("melt", {{"structure", "slots"}, {"slot_layout", "slot-major"}}), Machine(options()));
  viewer.apply(command::BrowseArrays{5});
  run_for(viewer, 2);
  const Census census(viewer.session().simulation().search());
  const Strip& strip = viewer.snapshot().seen.summary.strip;
  for (Index r = 0; r < Strip::rows; ++r) {
    EXPECT_THAT(std::span(strip.row[r].entries, strip.row[r].count),
                testing::UnorderedElementsAreArray(census.members[5 + r]));
  }
  const double entries = std::stod(measure(viewer.snapshot(), "slots")) * static_cast<double>(census.members.size());
  EXPECT_EQ(4 * entries, viewer.session().simulation().search().as<Slots>()->table().entries().bytes());
  EXPECT_NEAR(std::stod(measure(viewer.snapshot(), "wasted")), 100 * (1 - 864 / entries), 0.501);
}

TEST_P(PanelFigures, ACurveKeyIsWhatItsNoteSays) {
  for (const std::string curve : {"row-major", "morton"}) {
    Viewer viewer(small("droplets", {{"structure", "sorted"}, {"curve", curve}, {"selected", "555"}}),
                  Machine(options()));
    run_for(viewer, 1);
    const Census census(viewer.session().simulation().search());
    const Cell cell = census.cell_of(census.index_of(555));
    std::uint64_t interleaved = 0;
    for (int bit = 0; bit < 30; ++bit) interleaved |= static_cast<std::uint64_t>(cell[bit % 3] >> bit / 3 & 1) << bit;
    EXPECT_EQ(viewer.snapshot().seen.summary.selection.cell, cell);
    EXPECT_EQ(viewer.snapshot().seen.summary.selection.curve_key, curve == "morton" ? interleaved : census.key(cell));
  }
}

TEST_P(PanelFigures, OfBlocksAreTheMemoryThatEachStructureReallyTakes) {
  Viewer viewer(small("flock", {{"kernels", "plain"}}), Machine(options()));
  viewer.request = [] { return DataRequest{.fields = true}; };
  viewer.apply(command::Play{false});
  run_for(viewer, 1);
  const Census census(viewer.session().simulation().search());
  std::set<Index> blocks;
  for (Index i = 0; i < census.size(); ++i) blocks.insert(census.key(census.cell_of(i) / 4));
  EXPECT_EQ(measure(viewer.snapshot(), "blocks"), std::to_string(blocks.size()));

  Device& device = viewer.session().simulation().particles().device();
  const std::string sparse = measure(viewer.snapshot(), "sparse_memory");
  const std::string dense = measure(viewer.snapshot(), "dense_memory");
  const std::size_t capacity = viewer.session().simulation().search().as<Sparse>()->view().table.capacity;
  const std::size_t before = device.allocator().bytes_in_use();
  const BlockMap<Index> twin(device, 3, {capacity, 864});
  const std::size_t flags = sizeof(BlockMapView<Index>::Tally);
  EXPECT_EQ(sparse, as_bytes(static_cast<double>(device.allocator().bytes_in_use() - before - flags)));

  const Simulation counting(small("flock", {{"structure", "counting"}, {"kernels", "plain"}}).recipe, options());
  EXPECT_EQ(dense, as_bytes(4.0 * static_cast<double>(counting.search().arrays()[0].size)));
}

TEST_P(PanelFigures, OfAVerletListFollowItsBuilds) {
  Viewer viewer(
      small("melt", {{"particles", "500"}, {"structure", "verlet"}, {"selected", "9"}, {"steps_per_frame", "1"}}),
      Machine(options()));
  const Particles& particles = viewer.session().simulation().particles();
  std::vector<Vec3d> anchors = particles.points();
  const std::uint32_t first_builds = viewer.snapshot().seen.verlet.rebuilds;
  Index builds = 0, age = 0;
  for (int step = 0; step < 25; ++step) {
    viewer.update(Pace::exact);
    const std::vector<Vec3d> points = particles.points();
    const auto strayed = [&](Index id) { return image_distance(particles.box(), points[id], anchors[id]); };
    bool stale = false;
    for (Index id = 0; id < 500; ++id) stale |= strayed(id) > 0.12 * 2.5 / 2;
    if (stale) anchors = points;
    builds += stale ? 1 : 0;
    age = stale ? 0 : age + 1;
    EXPECT_EQ(viewer.snapshot().seen.verlet.rebuilds, first_builds + builds);
    EXPECT_EQ(viewer.snapshot().seen.verlet.age, age);
    EXPECT_NEAR(viewer.snapshot().seen.summary.selection.strayed, strayed(9), 1e-5);
  }
  EXPECT_GE(builds, 2);
}

TEST_P(PanelFigures, OfAPartitionMatchTheOwnersOfTheParticles) {
  for (const std::string split : {"even", "balanced"}) {
    Viewer viewer(small("dam-break-2d", {{"particles", "288"}, {"ranks", "5"}, {"split", split}}),
                  Machine(options(true)));
    run_for(viewer, 6);
    const Particles& particles = viewer.session().simulation().particles();
    const auto before = particles.values_by_id<std::uint8_t>("rank");
    viewer.apply(command::Step());
    run_for(viewer, 1);
    const auto owners = particles.values_by_id<std::uint8_t>("rank");
    const Census census(viewer.session().simulation().search());
    std::vector<Index> loads(5), moved(25), halo(25);
    for (Index i = 0; i < 288; ++i) {
      const std::size_t owner = owners[census.ids[i]];
      ++loads[owner];
      if (before[census.ids[i]] != owner) ++moved[std::size_t{5} * before[census.ids[i]] + owner];
      std::set<std::size_t> others;
      for (Index j = 0; j < 288; ++j) {
        if (census.within(i, j, census.cutoff)) others.insert(owners[census.ids[j]]);
      }
      for (const std::size_t other : others) halo[5 * owner + other] += other != owner ? 1 : 0;
    }
    EXPECT_EQ(viewer.snapshot().seen.moved, moved);
    EXPECT_EQ(viewer.snapshot().seen.halo, halo);
    EXPECT_EQ(measure(viewer.snapshot(), "halo"), compact(std::reduce(halo.begin(), halo.end())));
    EXPECT_NEAR(std::stod(measure(viewer.snapshot(), "imbalance_" + split)), std::ranges::max(loads) * 5.0 / 288,
                0.00501);
  }
}

TEST_P(PanelFigures, OfChosenHistogramsCountTheParticlesOwnValues) {
  NEEDS_GL();
  TestApp app(small("melt", {{"particles", "256"},
                             {"quantity_1", "speed"},
                             {"edges_1", "log"},
                             {"quantity_2", "y"},
                             {"quantity_3", "none"},
                             {"quantity_4", "none"},
                             {"selected", "3"}}),
              options());
  app.options = {.size = {680, 383}, .scale = 0.5};
  app.view.tab = "histograms";
  app.frames(4);
  app.viewer.refresh();
  const Particles& particles = app.simulation().particles();
  std::vector<double> speeds, heights;
  for (const Packed& velocity : particles.values_by_id<Packed>("velocity")) speeds.push_back(length(velocity.vector));
  for (const Vec3d& point : particles.points()) heights.push_back(point.y - particles.box().origin.y);
  const Snapshot& seen = app.snapshot.seen;
  ASSERT_EQ(seen.channels.size(), 2);
  EXPECT_NEAR(seen.summary.selection.samples[0], speeds[3], 1e-5);
  EXPECT_EQ(seen.channels[0].below + seen.channels[0].above, std::erase_if(speeds, [&](double speed) {
              return speed < seen.channels[0].edges.front() || speed >= seen.channels[0].top();
            }));
  expect_bars(seen.channels[0], speeds);
  expect_bars(seen.channels[1], heights);
  EXPECT_EQ(seen.clock.step, app.viewer.session().clock().step) << "as the status bar shows it";
}

TEST_P(PanelFigures, OfAnyColumnAreItsOwnValues) {
  NEEDS_GL();
  TestApp app(small("dam-break-2d", {{"particles", "288"}, {"colour_by", "density"}, {"quantity_1", "density"}}),
              options());
  app.options = {.size = {680, 383}, .scale = 0.5};
  app.view.tab = "histograms";
  app.frames(6);
  app.viewer.refresh();
  const std::vector<float> densities = app.simulation().particles().values_by_id<float>("density");
  const auto [low, high] = std::ranges::minmax(densities);
  ASSERT_LT(low, high);
  const Snapshot& seen = app.snapshot.seen;
  EXPECT_EQ(seen.summary.channel_ranges[0].low, low);
  EXPECT_EQ(seen.summary.channel_ranges[0].high, high);
  const Distribution& bars = seen.channels.at(0);
  for (std::size_t k = 0; k < bars.counts.size(); ++k) {
    const auto is_under = [&](double value) { return value >= bars.edges[k] && value < bars.edges[k + 1]; };
    EXPECT_EQ(bars.counts[k], std::ranges::count_if(densities, is_under));
  }
  EXPECT_GT(bars.inside(), 288 / 2);
  const Range shades = app.state.appearance.particle_range;
  EXPECT_NEAR(shades.low, low, (high - low) / 2);
  EXPECT_NEAR(shades.high, high, (high - low) / 2);
}

}  // namespace
}  // namespace cellglass
