#include "engine/containers/associate.hpp"
#include "engine/containers/slot_table.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

TEST_ON_BOTH_BACKENDS(Associations);

struct Modulo {
  Index keys;
  CELLGLASS_HD Index operator()(Index item) const { return item % keys; }
};

/// A copy on the host, which the view's own functions can then read.
template <class Value, class Counter>
struct HostCopy {
  std::vector<Counter> offsets;
  std::vector<Value> content;

  HostCopy(Device& device, AssociationView<Value, Counter> from)
      : offsets(download(device, from.offsets, from.keys + 1)),
        content(download(device, from.content, from.capacity)) {}
  AssociationView<Value, Counter> view() {
    return {offsets.data(), content.data(), static_cast<Index>(offsets.size() - 1),
            static_cast<Counter>(content.size())};
  }
};

template <class T>
std::vector<T> listed(StridedSpan<T> run) {
  std::vector<T> values(run.size());
  for (std::size_t k = 0; k < run.size(); ++k) values[k] = run[k];
  return values;
}

TEST_P(Associations, GroupItemsByKeyAndKeepTheLastRowWhenExactlyFull) {
  const Association<std::uint16_t, std::uint64_t> association(device(), 4, 10);
  associate(device(), association.view(), 10, Modulo{4});
  EXPECT_FALSE(device().take_fault());
  HostCopy copy(device(), association.view());
  const auto view = copy.view();
  EXPECT_THAT(copy.offsets, ElementsAre(0, 3, 6, 8, 10));
  EXPECT_EQ(view.size(), 10);
  EXPECT_EQ(view.size(2), 2);
  EXPECT_THAT(listed(view.row(3)), UnorderedElementsAre(3, 7));
  EXPECT_THAT(listed(view.between(1, 2)), UnorderedElementsAre(1, 5, 9, 2, 6));
  EXPECT_THAT(listed(view.near(0, 1)), UnorderedElementsAre(0, 4, 8, 1, 5, 9));
  EXPECT_THAT(listed(view.near(3, 1)), UnorderedElementsAre(2, 6, 3, 7));
  EXPECT_THAT(listed(view.segment(1, 2).all()), UnorderedElementsAre(2, 6, 3, 7));
  EXPECT_THAT(listed(view.segment(1, 2).row(0)), UnorderedElementsAre(2, 6));
}

TEST_P(Associations, KeepCountingPastCapacityAndThenGrow) {
  Association<> association(device(), 7, 10);
  associate(device(), association.view(), 5000, Modulo{7});
  EXPECT_EQ(device().take_fault().needed, 5000);
  associate_and_grow(device(), association, 5000, Modulo{7});
  HostCopy copy(device(), association.view());
  std::vector<Index> all = listed(copy.view().all());
  std::ranges::sort(all);
  for (Index item = 0; item < 5000; ++item) ASSERT_EQ(all[item], item);
}

TEST_P(Associations, HoldMoreThan1024SquaredKeys) {
  constexpr Index keys = 1024 * 1024 + 4321;
  const Association<> association(device(), keys, keys + 5);
  associate(device(), association.view(), keys + 5, Modulo{keys});
  HostCopy copy(device(), association.view());
  EXPECT_THAT(listed(copy.view().row(4)), UnorderedElementsAre(4, keys + 4));
  EXPECT_THAT(listed(copy.view().row(keys - 1)), ElementsAre(keys - 1));
}

TEST_P(Associations, WorkInStorageFixedAtCompileTime) {
  const Buffer<FixedAssociation<3, 6>> fixed(device(), "test", 1);
  associate(device(), fixed.data()->view(), 6, Modulo{3});
  FixedAssociation<3, 6> copy = fixed.read();
  EXPECT_THAT(listed(copy.view().row(1)), UnorderedElementsAre(1, 4));
}

TEST_P(Associations, MergeCountsFromOneThatOnlyCounts) {
  const Association<> whole(device(), 3, 9);
  const Buffer<std::uint32_t> counters(device(), "test", 4);
  const AssociationView<> only_counts{.offsets = counters.data(), .keys = 3};
  launch(device(), {"count"}, 4, CountItems<AssociationView<>, Modulo>{whole.view(), {3}});
  launch(device(), {"count"}, 5, CountItems<AssociationView<>, Modulo>{only_counts, {2}});
  merge_counts(device(), whole.view(), only_counts);
  EXPECT_THAT(whole.offsets().download(), ElementsAre(5, 3, 1, 0));
}

/// Thread i appends i + 1 copies of i.
struct AppendRows {
  struct Row {
    Index value;
    CELLGLASS_HD std::size_t size() const { return value + 1; }
    CELLGLASS_HD Index operator[](std::size_t /*k*/) const { return value; }
  };
  BulkFill<Index> bulk;
  Index* keys;
  CELLGLASS_HD void operator()(Index i) const { keys[i] = bulk.append(Row{i}); }
};

TEST_P(Associations, BulkFillKeepsEveryRowWhenExactlyFullAndCountsOnWhenNot) {
  constexpr Index rows = 600;
  constexpr Index entries = rows * (rows + 1) / 2;
  for (const Index capacity : {entries, entries - 1}) {
    const Association<> association(device(), rows, capacity);
    const Buffer<std::uint64_t> cursor(device(), "test", 1);
    const Buffer<Index> keys(device(), "test", rows);
    const BulkFill<Index> bulk{association.view(), cursor.data()};
    launch(device(), {"append"}, rows, AppendRows{bulk, keys.data()});
    launch(device(), {"close"}, rows + 1, bulk);

    HostCopy copy(device(), association.view());
    EXPECT_EQ(copy.view().needed(), entries);
    const std::vector<Index> given = keys.download();
    EXPECT_EQ(std::ranges::count(given, no_index), entries - capacity);
    for (Index i = 0; i < rows; ++i) {
      if (given[i] == no_index) continue;
      ASSERT_EQ(listed(copy.view().row(given[i])), std::vector<Index>(i + 1, i));
    }
  }
}

TEST_ON_BOTH_BACKENDS(SlotTables);

template <class Table>
struct AddItems {
  Table table;
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const { table.add(i % 3, static_cast<std::uint16_t>(i), alarm); }
};

template <class Table>
struct RemoveAndClear {
  Table table;
  CELLGLASS_HD void operator()(Index /*i*/) const {
    for (Index slot = 0; slot < table.count(0); ++slot) {
      if (table.at(0, slot) == 3) table.remove(0, slot);
    }
    table.clear(1);
  }
};

template <SlotLayout layout>
void check_slot_table(Device& device, std::size_t address_of_cell_1_slot_2) {
  using Table = SlotTableView<std::uint16_t, layout>;
  SlotTable<std::uint16_t> table(device, 3, 2);
  launch(device, {"insert"}, 10, AddItems<Table>{table.view<layout>()});
  const Fault fault = device.take_fault();
  EXPECT_EQ(fault.needed, 4);
  ASSERT_TRUE(table.grow(fault));
  ASSERT_EQ(table.slots(), 5);

  fill(device, "zero", table.counts().data(), 3, 0);
  launch(device, {"insert"}, 10, AddItems<Table>{table.view<layout>()});
  launch(device, {"remove"}, 1, RemoveAndClear<Table>{table.view<layout>()});
  EXPECT_FALSE(device.take_fault());
  std::vector<Index> counts = table.counts().download();
  std::vector<std::uint16_t> entries = table.entries().download();
  const Table copy{counts.data(), entries.data(), 3, table.slots()};
  EXPECT_THAT(listed(copy.row(0)), UnorderedElementsAre(0, 6, 9));
  EXPECT_EQ(copy.count(1), 0);
  EXPECT_THAT(listed(copy.row(2)), UnorderedElementsAre(2, 5, 8));
  EXPECT_EQ(copy.address(1, 2), address_of_cell_1_slot_2);
}

TEST_P(SlotTables, AreBuiltOnTheDeviceAndNeverDropAnEntry) {
  check_slot_table<SlotLayout::cell_major>(device(), 1 * 5 + 2);
  check_slot_table<SlotLayout::slot_major>(device(), 2 * 3 + 1);
}

}  // namespace
}  // namespace cellglass
