#include <numeric>

#include "engine/core/random.hpp"
#include "engine/device/launch.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST_ON_BOTH_BACKENDS(Launch);

struct Increment {
  Index* values;
  CELLGLASS_HD void operator()(Index i) const { ++values[i]; }
};

struct IncrementAndOverflow {
  Index* values;
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    ++values[i];
    alarm.overflow(values, i + 1);
  }
};

TEST_P(Launch, VisitsEveryIndexOnce) {
  const Buffer<Index> values(device(), "test", 100'003);
  launch(device(), {"test"}, values.size(), Increment{values.data()});
  EXPECT_THAT(values.download(), Each(1));
}

TEST_P(Launch, AFaultLetsItsOwnKernelFinishAndIdlesAllLaterOnes) {
  const Buffer<Index> values(device(), "test", 300'000);
  const Stages stages = device().record([&] {
    launch(device(), {"raise"}, values.size(), IncrementAndOverflow{values.data()});
    launch(device(), {"later"}, values.size(), Increment{values.data()});
    scan(device(), "scan", values.data(), values.size());
  });
  EXPECT_THAT(values.download(), Each(0));
  const auto replay = device().capture(stages);
  replay();
  replay();

  const Fault fault = device().take_fault();
  EXPECT_TRUE(fault.overflowed(values.data()));
  EXPECT_EQ(fault.needed, values.size());
  EXPECT_THAT(values.download(), Each(1));
  device().run(std::span(stages).subspan(1));
  EXPECT_EQ(values.read(values.size() - 1), 2 * values.size());
}

TEST_P(Launch, ObeysAConditionInDeviceMemory) {
  const Buffer<Index> value(device(), "test", 1);
  Buffer<std::uint32_t> flag(device(), "test", 1);
  const Stages stages = device().record(
      [&] { device().only_if(flag.data(), [&] { launch(device(), {"test"}, 1, Increment{value.data()}); }); });
  device().run(stages);
  EXPECT_EQ(value.read(), 0);
  flag.write(1);
  device().run(stages);
  EXPECT_EQ(value.read(), 1);
}

struct IncrementSeldom : Increment {
  static constexpr bool often_idles = true;
};

TEST_P(Launch, VisitsEveryIndexOnceWithFewerThreadsIfItOftenIdles) {
  const Buffer<Index> values(device(), "test", 3 * device().backend().hardware().threads() + 77);
  Buffer<std::uint32_t> flag(device(), "test", 1);
  const Stages stages = device().record([&] {
    device().only_if(flag.data(), [&] { launch(device(), {"test"}, values.size(), IncrementSeldom{{values.data()}}); });
  });
  if (on_gpu()) {
    EXPECT_LT(stages[0].shape.blocks * stages[0].shape.threads_per_block, values.size() / 2);
  }
  device().run(stages);
  flag.write(1);
  device().run(stages);
  EXPECT_EQ(std::ranges::count(values.download(), 1), values.size());
}

// A GPU has three kinds of scan, and one of them keeps totals from scan to scan.
TEST_P(Launch, ScansOfAnyLengthFollowOneAnother) {
  for (const Index count : {4'194'304U, 1U, 98'304U, 98'305U, 300'000U, 4'194'305U, 4097U, 1'000'001U}) {
    std::vector<std::uint32_t> values(count + 1);
    for (Index i = 0; i <= count; ++i) values[i] = scramble(i + count) % 1000;
    const Buffer<std::uint32_t> given(device(), "test", values);
    const Buffer<std::uint32_t> sums(device(), "test", count);
    for (const int skipped : {0, 1}) {
      std::vector<std::uint32_t> expected(count);
      std::inclusive_scan(values.begin() + skipped, values.begin() + skipped + count, expected.begin());
      scan(device(), "scan", ScanArrays<std::uint32_t>{given.data() + skipped, sums.data(), count});
      EXPECT_TRUE(sums.download() == expected) << count;
    }
  }
}

TEST_P(Launch, ScansPastTwoToThe32) {
  const std::vector<std::uint64_t> counts(70'000, 100'000);
  const Buffer<std::uint64_t> values(device(), "test", counts);
  scan(device(), "scan", values.data(), values.size());
  EXPECT_EQ(values.read(69'999), 7'000'000'000);
}

TEST_P(Launch, SortsAsAStableSortDoes) {
  for (const int bits : {0, 5, 22, 63}) {
    std::vector<std::uint64_t> keys(20'000);
    std::vector<Index> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    for (const Index i : order) keys[i] = scramble(i) & ((std::uint64_t{1} << bits) - 1);
    const Buffer<std::uint64_t> in(device(), "test", keys);
    const Buffer<std::uint64_t> out(device(), "test", keys.size());
    const Buffer<Index> values(device(), "test", order);
    const Buffer<Index> sorted(device(), "test", keys.size());
    sort(device(), "sort", {in.data(), values.data(), out.data(), sorted.data(), 20'000, bits});
    std::ranges::stable_sort(order, {}, [&](Index i) { return keys[i]; });
    EXPECT_EQ(sorted.download(), order);
  }
}

TEST_P(Launch, TimesArriveAFrameLateUnderTheirLabels) {
  const Buffer<Index> values(device(), "test", 1 << 20);
  device().timings().enable(true);
  fill(device(), "first", values.data(), values.size(), 1);
  scan(device(), "second", values.data(), values.size());
  fill(device(), "first", values.data(), values.size(), 2);
  EXPECT_TRUE(device().timings().end_frame().empty());
  const auto times = device().timings().end_frame();
  ASSERT_EQ(times.size(), 2);
  EXPECT_STREQ(times[0].name, "first");
  EXPECT_EQ(times[0].launches, 2);
  EXPECT_EQ(times[0].bytes, 2.0 * values.bytes());
  EXPECT_GT(times[1].microseconds, 0);
}

TEST_ON_BOTH_BACKENDS(Memories);

TEST_P(Memories, AreAccountedForByLabel) {
  const std::size_t before = device().allocator().bytes_in_use();
  {
    const Buffer<double> buffer(device(), "test", 1000);
    EXPECT_EQ(device().allocator().bytes_in_use(), before + 8000);
  }
  EXPECT_EQ(device().allocator().bytes_in_use(), before);
}

TEST_P(Memories, RefuseWhatCannotFit) {
  EXPECT_THAT([&] { return Buffer<double>(device(), "huge", SIZE_MAX / 4); },
              refused_with<CapacityError>("'huge' needs"));
}

TEST_P(Memories, WorkspaceLoansAreSizedApartAndReused) {
  Workspace& workspace = device().workspace();
  const auto use = [&] {
    const auto scalar = workspace.borrow<Index>("scalar");
    const auto keys = workspace.borrow<std::uint64_t>("keys", 100'000);
    EXPECT_EQ(keys.size(), 100'000);
    fill(device(), "test", scalar.data(), 1, 7);
    fill(device(), "test", keys.data(), keys.size(), 0);
    EXPECT_EQ(read(device(), scalar.data()), 7);
  };
  use();
  const std::uint64_t allocations = device().allocator().allocations();
  use();
  EXPECT_EQ(device().allocator().allocations(), allocations);
  EXPECT_EQ(workspace.high_water_mark(), 800'004);
  EXPECT_THAT(workspace.high_water_marks(),
              ElementsAre(testing::Field(&MemoryUse::bytes, 4), testing::Field(&MemoryUse::bytes, 800'000)));
}

TEST(Backends, AutomaticChoiceSaysWhyItFellToTheCpu) {
  const Device device;
  EXPECT_EQ(device.fallback_reason().empty(), device.is_gpu());
  if (!device.is_gpu()) {
    EXPECT_THAT([] { return Device({.backend = BackendChoice::cuda}).is_gpu(); },
                refused_with<DeviceError>(device.fallback_reason()));
  }
}

}  // namespace
}  // namespace cellglass
