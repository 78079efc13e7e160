#include "engine/containers/block_map_kernels.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

using testing::ElementsAre;

TEST_ON_BOTH_BACKENDS(BlockMaps);

using Map = BlockMap<float, float[3], float[2][2]>;

struct Entry {
  Cell cell;
  float value;
};

struct InsertEntries {
  Map::View map;
  const Entry* entries;

  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    const float v = entries[i].value;
    const float tensor[2][2] = {{v, 2 * v}, {3 * v, 4 * v}};
    const auto values = map.insert(entries[i].cell, alarm);
    values.get<0>() = v;
    values.get<1>() = Vec3{v, -v, 10 * v};
    values.get<2>() = tensor;
  }
};

struct Probe {
  Map::View map;
  Cell cell;
  bool remove;
  float* out;

  CELLGLASS_HD void operator()(Index /*i*/) const {
    if (remove) map.remove(cell);
    out[0] = map[cell].get<0>();
    out[1] = map[cell].get<1>().vector().y;
    out[2] = map[cell].get<2>()[1][0];
    out[3] = map.contains(cell) ? 1 : 0;
  }
};

void insert(Device& device, Map& map, const std::vector<Entry>& entries) {
  const Buffer<Entry> on_device(device, "test", entries);
  launch(device, {"insert"}, entries.size(), InsertEntries{map.view(), on_device.data()});
}

/// The scalar, the vector's y, the tensor's [1][0], and whether the cell is held.
std::vector<float> probe(Device& device, const Map& map, Cell cell, bool remove = false) {
  const Buffer<float> out(device, "test", 4);
  launch(device, {"probe"}, 1, Probe{map.view(), cell, remove, out.data()});
  return out.download();
}

constexpr Cell near{1, 2, 3};
constexpr Cell far{2'000'000, 5, 1'000'000};

TEST_P(BlockMaps, CombineDuplicatesWithTheChosenOperator) {
  for (const auto& [how, expected] : {std::pair{Combine::add, std::vector<float>{10, -10, 30, 1}},
                                      {Combine::min, {2, -5, 6, 1}},
                                      {Combine::max, {5, -2, 15, 1}}}) {
    Map map(device(), 3, {4, 8}, -1);
    insert(device(), map, {{near, 2}, {far, 7}, {near, 5}});
    flush(device(), map, how);
    insert(device(), map, {{near, 3}});
    flush(device(), map, how);
    EXPECT_EQ(probe(device(), map, near), expected);
    EXPECT_THAT(probe(device(), map, far), ElementsAre(7, -7, 21, 1));
    EXPECT_EQ(read(device(), map.view().table.count), 2);
  }
}

TEST_P(BlockMaps, ReadTheBackgroundWhereNothingIs) {
  Map map(device(), 3, {4, 8}, -1);
  insert(device(), map, {{near, 2}, {far, 7}});
  EXPECT_THAT(probe(device(), map, near), ElementsAre(-1, -1, -1, 0)) << "before the flush";
  flush(device(), map, Combine::add);
  EXPECT_THAT(probe(device(), map, {0, 2, 3}), ElementsAre(-1, -1, -1, 0)) << "in a block that exists";
  EXPECT_THAT(probe(device(), map, {100, 2, 3}), ElementsAre(-1, -1, -1, 0));
  EXPECT_THAT(probe(device(), map, near, true), ElementsAre(-1, -1, -1, 0)) << "once removed";

  resize(device(), map, {1, 1});
  EXPECT_EQ(read(device(), map.view().table.count), 1) << "the emptied block has gone";
  EXPECT_THAT(probe(device(), map, far), ElementsAre(7, -7, 21, 1));
}

TEST_P(BlockMaps, StoreEachComponentABlockApart) {
  Map map(device(), 2, {1, 1});
  insert(device(), map, {{{5, 6, 0}, 1}});
  flush(device(), map, Combine::add);
  const std::vector<float> values = map.values().download();
  std::vector<float> components(8);
  for (std::size_t k = 0; k < 8; ++k) components[k] = values[k * cells_per_block + std::size_t{6} * 8 + 5];
  EXPECT_THAT(components, ElementsAre(1, 1, -1, 10, 1, 2, 3, 4));
}

TEST_P(BlockMaps, ReportOverflowOfInsertsAndBlocksAndLoseNothing) {
  Map map(device(), 3, {2, 4});
  insert(device(), map, {{far, 7}});
  flush(device(), map, Combine::add);
  std::vector<Entry> entries(3000);
  for (int k = 0; k < 3000; ++k) entries[k] = {{4 * (k % 1000), 0, 0}, 1};

  for (int attempt = 0;; ++attempt) {
    insert(device(), map, entries);
    flush(device(), map, Combine::add);
    const Fault fault = device().take_fault();
    if (attempt == 0) {
      EXPECT_EQ(fault.needed, 3000);
    }
    if (!fault) break;
    ASSERT_LT(attempt, 20);
    resize(device(), map, map.size_for(fault));
  }
  EXPECT_EQ(read(device(), map.view().table.count), 1001);
  EXPECT_THAT(probe(device(), map, {3996, 0, 0}), ElementsAre(3, -3, 9, 1));
  EXPECT_THAT(probe(device(), map, far), ElementsAre(7, -7, 21, 1));
}

// Work that can be recorded as stages has read nothing back.
TEST_P(BlockMaps, FlushInThreeLaunchesWithNoReadBack) {
  Map map(device(), 3, {4, 8});
  const Stages stages = device().record([&] { flush(device(), map, Combine::add); });
  EXPECT_EQ(stages.size(), 3);
  insert(device(), map, {{near, 2}, {near, 2}});
  device().capture(stages)();
  EXPECT_EQ(probe(device(), map, near)[0], 4);
}

}  // namespace
}  // namespace cellglass
