#include <algorithm>
#include <set>

#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Partitions);

using Sends = std::set<std::array<Index, 3>>;  // from, to, id

Sends sends_of(Simulation& simulation, AssociationView<> lists) {
  Device& device = simulation.device();
  const auto offsets = download(device, lists.offsets, lists.keys + 1);
  const auto content = download(device, lists.content, offsets.back());
  const auto positions = download(device, simulation.particles().positions().current, simulation.particles().size());
  const Index ranks = simulation.partition()->ranks();
  Sends sends;
  for (Index key = 0; key < lists.keys; ++key) {
    for (Index k = offsets[key]; k < offsets[key + 1]; ++k) {
      EXPECT_TRUE(sends.insert({key / ranks, key % ranks, positions[content[k]].id}).second);
    }
  }
  return sends;
}

TEST_P(Partitions, ListExactlyWhoMovedAndWhoIsInAHalo) {
  for (const auto& [scene, ranks] : {std::pair{"melt", "5"}, {"melt", "64"}, {"crystal-2d", "7"}}) {
    Simulation simulation(recipe_of(scene, {{"particles", "864"}, {"ranks", ranks}, {"temperature", "3"}}), options());
    simulation.advance(40);
    const auto before = simulation.particles().values_by_id<std::uint8_t>("rank");
    simulation.advance(1);
    const auto owners = simulation.particles().values_by_id<std::uint8_t>("rank");

    Sends moved;
    Sends halo;
    for (Index id = 0; id < owners.size(); ++id) {
      if (before[id] != owners[id]) moved.insert({before[id], owners[id], id});
    }
    for (const auto [a, b] : simulation.search().pairs()) {
      if (owners[a] != owners[b]) halo.insert({{owners[a], owners[b], a}, {owners[b], owners[a], b}});
    }
    EXPECT_FALSE(halo.empty());
    EXPECT_TRUE(!moved.empty() || simulation.particles().box().dimensions == 2);
    EXPECT_EQ(sends_of(simulation, simulation.partition()->moved()), moved);
    EXPECT_EQ(sends_of(simulation, simulation.partition()->halo()), halo);
  }
}

TEST_P(Partitions, TheHistogramBalancesWhatEqualKeyRangesDoNot) {
  Simulation simulation(recipe_of("dam-break", {{"particles", "8000"}, {"ranks", "8"}}), options());
  const RankLoads loads = read(simulation.device(), simulation.partition()->loads());
  EXPECT_GT(std::ranges::max(loads.even), 2000);
  EXPECT_LT(std::ranges::max(loads.balanced), 1020);
  const auto owners = simulation.particles().values_by_id<std::uint8_t>("rank");
  for (int rank = 0; rank < 8; ++rank) EXPECT_EQ(std::ranges::count(owners, rank), loads.balanced[rank]);
}

}  // namespace
}  // namespace cellglass
