#include <map>
#include <numeric>
#include <set>

#include "app/session/measurements.hpp"
#include "tests/app/census.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

/// What the lanes do on one trip of a warp round the innermost loop.
struct Trip {
  std::set<std::size_t> position_sectors, index_sectors;
  int lanes = 0, lanes_in_branch = 0;
};
/// By the counters of the loops over z, y, sides of the box, x and candidates.
using Trips = std::map<std::array<std::size_t, 5>, Trip>;

void add_lane(Trip& trip, const Census& census, Index i, Index j, std::optional<std::size_t> entry) {
  ++trip.lanes;
  trip.lanes_in_branch += census.within(i, j, census.cutoff) ? 1 : 0;
  trip.position_sectors.insert(j / 2);
  if (entry) trip.index_sectors.insert(*entry / 8);
}

void walk_cells(Trips& trips, const Census& census, const Search& search, Index i) {
  const std::string structure = search.structure_name();
  const std::vector<int> xs = census.layers(0, i);
  const std::vector<int> ys = census.layers(1, i);
  const std::vector<int> zs = census.layers(2, i);
  for (std::size_t row = 0; row < ys.size() * zs.size(); ++row) {
    std::array<std::size_t, 5> at{row / ys.size(), row % ys.size(), 0, 0, 0};
    for (std::size_t k = 0; k < xs.size(); ++k) {
      const bool new_loop = structure == "sparse" ? xs[k] % 4 == 0 : structure != "counting";
      if (k > 0 && xs[k] == 0) {
        at = {at[0], at[1], 1, 0, 0};
      } else if (k > 0 && new_loop) {
        at = {at[0], at[1], at[2], at[3] + 1, 0};
      }
      const std::size_t cell = census.key({xs[k], ys[at[1]], zs[at[0]]});
      std::vector<Index> members = census.members[cell];
      std::ranges::sort(members, {}, [&](Index j) { return census.ids[j]; });
      for (std::size_t slot = 0; slot < members.size(); ++slot, ++at[4]) {
        std::optional<std::size_t> entry;
        if (const auto* slots = search.as<Slots>()) {
          entry = search.options().slot_layout == SlotLayout::cell_major ? cell * slots->table().slots() + slot
                                                                         : slot * census.members.size() + cell;
        }
        add_lane(trips[at], census, i, members[slot], entry);
      }
    }
  }
}

/// For a deterministic run, whose rows are in order of id, just after a build.
WarpCounts replayed_on_the_host(const Search& search) {
  const Census census(search);
  std::vector<Index> by_id(census.size());
  for (Index i = 0; i < census.size(); ++i) by_id[census.ids[i]] = i;
  WarpCounts counts{};
  const Index all_warps = (census.size() + 31) / 32;
  counts.warps = std::min(all_warps, 24U);
  std::size_t listed = 0;
  for (Index warp = 0; warp < counts.warps; ++warp) {
    Trips trips;
    const auto first = static_cast<Index>(std::uint64_t{warp} * all_warps / counts.warps * 32);
    for (Index i = first; i < std::min(first + 32, census.size()); ++i) {
      if (search.as<Verlet>() == nullptr) {
        walk_cells(trips, census, search, i);
        continue;
      }
      std::size_t k = 0;
      for (const Index j : by_id) {
        if (census.within(i, j, census.cutoff + search.as<Verlet>()->skin()))
          add_lane(trips[{0, 0, 0, 0, k++}], census, i, j, listed++);
      }
    }
    for (const auto& [at, trip] : trips) {
      ++counts.loads;
      counts.busy_lanes += trip.lanes;
      counts.position_sectors += trip.position_sectors.size();
      counts.index_sectors += trip.index_sectors.size();
      counts.branches += trip.lanes_in_branch > 0 ? 1 : 0;
      counts.branch_lanes += trip.lanes_in_branch;
    }
  }
  return counts;
}

TEST_ON_BOTH_BACKENDS(WarpReplays);

TEST_P(WarpReplays, MatchAnIndependentReplayOfEachStructuresLoops) {
  for (const Changes& changes : {Changes{},
                                 {{"cell_size", "0.4"}, {"particles", "500"}},
                                 {{"structure", "sorted"}},
                                 {{"structure", "sparse"}},
                                 {{"structure", "slots"}},
                                 {{"structure", "slots"}, {"slot_layout", "slot-major"}},
                                 {{"structure", "verlet"}, {"particles", "500"}, {"skin", "0"}}}) {
    const Scene scene =
        scene_with(small("melt", {{"kernels", "plain"}, {"particles", "1372"}, {"cutoff", "1.9"}}), changes);
    Simulation simulation(scene.recipe, options(true));
    simulation.advance(20);
    Observer observer(simulation.device());
    observer.observe(simulation.subject(), {.warps = true});
    observer.catch_up();
    const WarpCounts shown = observer.snapshot().summary.warps;
    const WarpCounts expected = replayed_on_the_host(simulation.search());
    SCOPED_TRACE(testing::PrintToString(changes));
    for (const auto figure :
         {&WarpCounts::warps, &WarpCounts::loads, &WarpCounts::busy_lanes, &WarpCounts::position_sectors,
          &WarpCounts::index_sectors, &WarpCounts::branches, &WarpCounts::branch_lanes}) {
      // A pair within rounding of the cutoff may fall either way.
      const auto value = static_cast<double>(expected.*figure);
      EXPECT_NEAR(static_cast<double>(shown.*figure), value, 1e-3 * value);
    }
  }
}

TEST_P(WarpReplays, SayThatTheyAreOfThePlainLoopWhenTheTunedOneRuns) {
  Viewer viewer(small("melt"), Machine(options()));
  viewer.request = [] { return DataRequest{.warps = true}; };
  viewer.update(Pace::exact);
  for (const char* name : {"sectors", "index_sectors", "sectors_per_warp", "lanes", "force_lanes", "force_trips"})
    EXPECT_THAT(measure(viewer.snapshot(), name), testing::MatchesRegex("[0-9.]+%? \\(plain loop\\)"));
  viewer.apply(command::Set{"kernels", static_cast<double>(Kernels::plain)});
  viewer.refresh();
  EXPECT_THAT(measure(viewer.snapshot(), "lanes"), testing::MatchesRegex("[0-9]+%"));
}

}  // namespace
}  // namespace cellglass
