#include "engine/observe/observer.hpp"

#include <algorithm>
#include <map>

#include "engine/benchmark/race.hpp"
#include "engine/search/oracle.hpp"
#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Observers);

Snapshot look(Simulation& simulation, const Request& request) {
  Observer observer(simulation.device());
  for (int frame = 0; frame < 2; ++frame) {  // the first finds the ranges
    observer.observe(simulation.subject(), request);
    observer.catch_up();
  }
  return observer.snapshot();
}

std::map<Index, std::vector<ParticleId>> members_by_cell(Simulation& simulation) {
  const Grid grid = simulation.search().grid();
  std::map<Index, std::vector<ParticleId>> members;
  for (const Position& p : simulation.particles().values_by_id<Position>("position"))
    members[grid.index_of(grid.cell_of(p))].push_back(p.id);
  return members;
}

TEST_P(Observers, ReportTheRealOccupanciesNeighboursAndSelectionOfEveryStructure) {
  Simulation simulation(recipe_of("droplets", {{"particles", "500"}}), options());
  simulation.advance(400);
  for (std::size_t structure = 1; structure <= structure_names().size(); ++structure) {
    simulation.set("structure", static_cast<double>(structure));
    SCOPED_TRACE(simulation.search().structure_name());
    const Snapshot snapshot = look(simulation, {.selected = 42, .strip_start = no_index});

    const auto members = members_by_cell(simulation);
    std::vector<std::uint32_t> expected(snapshot.occupancy.counts.size());
    const double width = snapshot.occupancy.edges[1] - snapshot.occupancy.edges[0];
    std::size_t fullest = 0;
    for (const auto& [cell, ids] : members) {
      ++expected.at(static_cast<std::size_t>(static_cast<double>(ids.size() - 1) / width));
      fullest = std::max(fullest, ids.size());
    }
    EXPECT_EQ(snapshot.occupancy.counts, expected);
    EXPECT_EQ(snapshot.fullest(), fullest);
    EXPECT_EQ(members.at(snapshot.grid.index_of(snapshot.summary.fullest_cell)).size(), fullest);
    EXPECT_NEAR(snapshot.share_empty(), 1 - double(members.size()) / double(snapshot.grid.cell_count()), 1e-12);

    const std::vector<Pair> pairs = simulation.search().pairs();
    EXPECT_EQ(snapshot.pairs(), pairs.size());
    EXPECT_EQ(snapshot.neighbours.inside(), 500);
    EXPECT_EQ(snapshot.speed.inside(), 500);
    const Selection& selection = snapshot.summary.selection;
    EXPECT_EQ(selection.tally.neighbours,
              std::ranges::count_if(pairs, [](Pair p) { return p[0] == 42 || p[1] == 42; }));
    EXPECT_EQ(read(simulation.device(), simulation.particles().positions().current + selection.index).id, 42);
    const Strip& strip = snapshot.summary.strip;
    std::size_t row_size = simulation.search().as<Verlet>() != nullptr
                               ? selection.tally.candidates
                               : members.at(snapshot.grid.index_of(selection.cell)).size();
    if (const auto* hashed = simulation.search().as<Hashed>()) {
      row_size = 0;
      for (const auto& [cell, ids] : members)
        row_size += hashed->view().bucket_of(snapshot.grid.cell_at(cell)) == selection.key ? ids.size() : 0;
    }
    EXPECT_EQ(strip.row[selection.key - strip.first_key].count, row_size);
  }
}

TEST_P(Observers, ARunningFrameAllocatesNothingAndIsReadAFrameLate) {
  Simulation simulation(recipe_of("melt", {{"particles", "864"}}), options());
  Observer observer(simulation.device());
  const Request request{.selected = 1,
                        .channels = {{Quantity::x, Edges<float>::even(0, 11, 8)}},
                        .warps = true,
                        .pair_distribution = true};
  std::uint64_t allocations = 0;
  for (int frame = 0; frame < 40; ++frame) {
    if (frame == 20) allocations = simulation.device().allocator().allocations();
    simulation.queue(5);
    observer.observe(simulation.subject(), request);
    EXPECT_EQ(observer.snapshot().clock.step, 5 * frame);
  }
  EXPECT_EQ(simulation.device().allocator().allocations(), allocations);
  EXPECT_EQ(observer.snapshot().channels[0].inside(), 864);
}

TEST_P(Observers, CellFieldsMatchTheParticlesInEachCell) {
  Simulation simulation(recipe_of("melt", {{"particles", "864"}, {"structure", "sparse"}}), options());
  const Snapshot snapshot = look(simulation, {.selected = 7, .fields = true});
  const Cell cell = snapshot.summary.selection.cell;
  const std::vector<ParticleId> ids = members_by_cell(simulation).at(snapshot.grid.index_of(cell));
  const auto velocities = simulation.particles().values_by_id<Packed>("velocity");
  const auto count = static_cast<float>(ids.size());
  Vec3 mean;
  float xy = 0;
  for (const ParticleId id : ids) {
    mean += velocities[id].vector / count;
    xy += velocities[id].vector.x * velocities[id].vector.y / count;
  }
  const Index place = simulation.search().as<Sparse>()->view().table.place_in_block(cell);
  const BlockSample& block = snapshot.summary.block;
  EXPECT_NEAR(block.values[0][place], count * 64 / snapshot.box.volume(), 1e-5);
  EXPECT_NEAR(block.values[3][place], mean.z, 1e-5);
  EXPECT_NEAR(block.values[5][place], xy - mean.x * mean.y, 1e-5);
}

TEST_P(Observers, WarpCountsFollowTheRealIndices) {
  Simulation simulation(recipe_of("melt", {{"particles", "256"}, {"structure", "brute"}}), options());
  const WarpCounts brute = look(simulation, {.warps = true}).summary.warps;
  EXPECT_EQ(brute.loads, 8 * 256);
  EXPECT_EQ(brute.busy_lanes, 32 * brute.loads) << "every lane reads the same particle";
  EXPECT_EQ(brute.position_sectors, brute.loads);
  EXPECT_EQ(brute.index_sectors, 0);

  Simulation large(recipe_of("melt", {{"particles", "6912"}}), options());
  const WarpCounts ordered = look(large, {.warps = true}).summary.warps;
  large.set("shuffle", 1);
  const WarpCounts shuffled = look(large, {.warps = true}).summary.warps;
  EXPECT_GT(shuffled.position_sectors, 4 * ordered.position_sectors);
  EXPECT_GT(shuffled.index_sectors, 0);
}

TEST_ON_BOTH_BACKENDS(Races);

TEST_P(Races, VerifyAndRankEveryStructure) {
  const Box box = Box::with(Boundary::periodic, {14, 14, 14});
  const std::vector<Vec3d> points = uniform_points(box, 2000, 8);
  const RaceInput input{points, box, {.cutoff = 1.5}, options()};
  const RaceReport result = run_race(input, 10, [](double, const std::string&) {});
  ASSERT_EQ(result.rows.size(), structure_names().size());
  const std::size_t pairs = true_pairs(box, points, 1.5).size();
  for (const RaceEntry& row : result.rows) {
    EXPECT_TRUE(row.verified) << row.structure;
    EXPECT_EQ(row.pairs, pairs);
    EXPECT_GE(row.cost(10), result.rows[0].cost(10));
    EXPECT_GE(row.candidates_per_pair, 1);
  }
  const std::vector<SweepEntry> skins = run_sweep(input, SweepOver::skin, [](double, const std::string&) {});
  EXPECT_NEAR(skins.back().row.candidates_per_pair, std::pow(1 + skins.back().value, 3), 0.15);
  EXPECT_THAT(
      [&] {
        return run_race(input, 1, [](double share, const std::string&) {
          if (share > 0.3) throw Error("stop");
        });
      },
      refused_with<Error>("stop"));
}

TEST_P(Races, TheOracleNoticesAWrongSearch) {
  const Box box = Box::with(Boundary::periodic, {10, 10, 10});
  const std::vector<Vec3d> points = uniform_points(box, 1000, 9);
  const Oracle oracle(points, box, 1.5);
  Particles particles(device(), box, points);
  for (const double cutoff : {1.499, 1.5, 1.501}) {
    Search search(particles, {.cutoff = cutoff});
    search.build();
    EXPECT_EQ(oracle.agrees_with(search), cutoff == 1.5);
  }
}

}  // namespace
}  // namespace cellglass
