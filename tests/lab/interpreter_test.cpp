// The interpreter's own rules: who runs together, what counts as ordered, and what a report holds.
#include <bit>
#include <cstring>
#include <set>

#include "engine/core/random.hpp"
#include "engine/lab/compiler.hpp"
#include "engine/lab/interpreter.hpp"
#include "engine/lab/interpreter/access_history.hpp"
#include "tests/support/support.hpp"

namespace cellglass::lab {
namespace {

// Line numbers count from the line after the opening quote.
constexpr std::string_view small_kernels = &R"(
__global__ void rejoin(int* out) {
  int sum = 0;
  _Pragma("unroll 1") for (int k = 0; k < threadIdx.x % 4; ++k) {
    if (out[32 + k] < 0) { sum = -1; break; }
    sum += out[32 + k];
  }
  out[threadIdx.x] = sum;
}
__global__ void evens(int* out) {
  if (threadIdx.x % 2 == 0)
    out[blockIdx.x * 32 + threadIdx.x] = 1;
}
__global__ void chatter(int* out) {
  if (threadIdx.x == 0) printf("%5.2f|%-3d|%s|%llx|%c%%%n|", 3.14159, -7, "hi", 1ULL << 40, 'z');
  for (int k = 0; k < out[0]; ++k) printf("%999d", k);
}
__global__ void stray(int* out) {
  unsigned long long address = (unsigned long long)out * (threadIdx.x + 2) << threadIdx.x;
  *(int*)address = 1;
  out[(1 << 28) + threadIdx.x] = 2;
  out[-1 - (int)threadIdx.x] = 3;
}
__global__ void lock(int* out) {
  while (atomicCAS(out, 0, 1) != 0) {}
  __threadfence();
  out[1] += 1;
  if (out[2] == 0) __threadfence();
  atomicExch(out, 0);
}
__global__ void unused_garbage(int* out) {
  __shared__ int tile[32];
  if (threadIdx.x < 16) tile[threadIdx.x] = 5;
  __syncthreads();
  const int value = ((volatile int*)tile)[threadIdx.x];
  if (threadIdx.x < out[32]) out[threadIdx.x] = value;
}
)"[1];

struct Launched {
  std::vector<int> values;
  RunReport report;
};

Launched launch_small(const char* name, std::vector<int> values, std::uint32_t blocks = 1,
                      const RunOptions& options = {}) {
  static const CompiledFile file = compile(small_kernels);
  const auto bytes = std::as_bytes(std::span(values));
  HostArray array{"out", sizeof(int), {bytes.begin(), bytes.end()}};
  RunReport report =
      interpret(file.module, {file.kernel(name).entry, {blocks, 1, 1}, {32, 1, 1}, 0, {{&array}}}, options);
  std::memcpy(values.data(), array.bytes.data(), array.bytes.size());
  return {values, report};
}

TEST(Interpreter, LanesThatLeaveALoopEarlyWaitForTheRest) {
  const auto [values, report] = launch_small("rejoin", std::vector(36, 2));
  EXPECT_THAT(std::span(values).first(5), testing::ElementsAre(0, 2, 4, 6, 0));
  EXPECT_EQ(report.line_costs.at(7).global_store_requests, 1);
  EXPECT_EQ(report.line_costs.at(7).lanes_active(), 32);
  EXPECT_EQ(report.costs.global_load_requests, 3) << "by 24, 16 and 8 lanes";
}

TEST(Interpreter, TracesTheChosenBlock) {
  const RunReport report = launch_small("evens", std::vector(96, 0), 3, {.traced_block = Dim3{1, 0, 0}}).report;
  const auto store = std::ranges::find(report.trace, TraceEvent::Memory::global, &TraceEvent::memory);
  ASSERT_NE(store, report.trace.end());
  EXPECT_THAT(
      std::tie(store->line, store->block, store->warp, store->lanes, store->operation, store->bytes, store->sectors),
      testing::FieldsAre(11, 1, 0, 0x55555555, testing::StartsWith("st.global"), 4, 4));
  ASSERT_THAT(store->addresses, testing::SizeIs(16));
  EXPECT_THAT(store->addresses[1], testing::FieldsAre(2, "out", 4 * 34, 4));
  EXPECT_EQ(3 * report.trace.size(), report.costs.warp_instructions);
  EXPECT_TRUE(launch_small("evens", std::vector(96, 0), 3, {.traced_block = Dim3{}, .most_trace_events = 2})
                  .report.trace_is_cut);
}

TEST(Interpreter, PrintsAsCDoesUpToItsLimit) {
  EXPECT_EQ(launch_small("chatter", {0}).report.output, " 3.14|-7 |hi|10000000000|z%%n|");
  const RunReport flood = launch_small("chatter", {1000}, 1, {.most_output = 5000}).report;
  EXPECT_EQ(flood.output.size(), 5000);
  EXPECT_TRUE(flood.output_is_cut);
}

TEST(Interpreter, AStrayAccessReachesNothingAndIsReportedOnceForItsLine) {
  const auto [values, report] = launch_small("stray", std::vector(32, 0));
  EXPECT_THAT(values, testing::Each(0));
  std::set<std::pair<int, std::string>> found;
  for (const Finding& finding : report.findings) found.emplace(finding.line, finding.element);
  EXPECT_THAT(found,
              testing::IsSupersetOf({std::pair(19, ""), std::pair(20, "out[268435456]"), std::pair(21, "out[-1]")}));
  EXPECT_EQ(report.findings.back().times, 32);
}

TEST(Interpreter, ALockOrdersItsHoldersOnlyIfTheyFenceBeforeLettingGo) {
  const auto [values, report] = launch_small("lock", {0, 0, 0}, 3);
  EXPECT_EQ(values[1], 96);
  EXPECT_THAT(report.findings, testing::IsEmpty());
  const RunReport unfenced = launch_small("lock", {0, 0, 1}, 3).report;
  ASSERT_THAT(unfenced.findings, testing::SizeIs(1));
  EXPECT_EQ(unfenced.findings[0].kind, Finding::Kind::race);
  EXPECT_EQ(unfenced.findings[0].element, "out[1]");
}

TEST(Interpreter, TellsOfTheWidestInstanceOfARace) {
  const auto message = [](std::uint32_t blocks) {
    return launch_small("lock", {0, 0, 1}, blocks).report.findings.at(0).message;
  };
  EXPECT_THAT(message(1), testing::HasSubstr("within a warp"));
  EXPECT_THAT(message(2), testing::HasSubstr("between blocks"));
}

TEST(Interpreter, AnUndefinedValueIsAFindingOnlyOnceItIsUsed) {
  EXPECT_THAT(launch_small("unused_garbage", std::vector(33, 16)).report.findings, testing::IsEmpty());
  const RunReport used = launch_small("unused_garbage", std::vector(33, 17)).report;
  ASSERT_THAT(used.findings, testing::SizeIs(1));
  EXPECT_THAT(used.findings[0],
              testing::FieldsAre(Finding::Kind::uninitialised, 34, 35, testing::_, "tile[16]", testing::SizeIs(1), 1));
}

/// Happens-before in full, by a vector clock for every thread and a list of every access.
class VectorClocks {
 public:
  void meet(const std::vector<detail::Thread>& threads) {
    std::map<detail::Thread, int> joined;
    for (const detail::Thread thread : threads) {
      for (const auto& [other, time] : clocks_[thread]) joined[other] = std::max(joined[other], time);
    }
    for (const detail::Thread thread : threads) clocks_[thread] = joined;
  }

  bool races(detail::Thread thread, detail::AccessKind kind) {
    using enum detail::AccessKind;
    const bool found = std::ranges::any_of(accesses_, [&](const auto& earlier) {
      const auto [other, time, other_kind] = earlier;
      const auto [lower, higher] = std::minmax(kind, other_kind);
      return (higher == write || (higher == atomic_write && lower == read)) && clocks_[thread][other] < time;
    });
    accesses_.emplace_back(thread, ++clocks_[thread][thread], kind);
    return found;
  }

 private:
  std::map<detail::Thread, std::map<detail::Thread, int>> clocks_;
  std::vector<std::tuple<detail::Thread, int, detail::AccessKind>> accesses_;
};

// With masks that are parts of a warp, two remembered readers cannot stand for all, so a race may be missed.
TEST(Interpreter, ReportsARaceWhenVectorClocksFirstDoAndNeverBefore) {
  int races = 0;
  int sound_accesses = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed, 0);
    const bool has_part_masks = seed % 2 == 1;
    std::size_t memory = 0;
    detail::AccessHistory history(4, false, memory);
    detail::Ordering ordering;
    VectorClocks oracle;
    std::uint32_t block = 0;
    ordering.begin_block(block, 64);
    for (bool raced = false; !raced && block < 3;) {
      const std::uint32_t warp = random.bits() % 2;
      const auto threads_in = [&](std::uint32_t warps, std::uint32_t lanes) {
        std::vector<detail::Thread> threads;
        detail::for_each_lane(warps, [&](int w) {
          detail::for_each_lane(lanes, [&](int lane) { threads.push_back(block << 10 | (32 * w + lane)); });
        });
        return threads;
      };
      const std::uint32_t action = random.bits() % 32;
      if (action == 0) {
        ordering.begin_block(++block, 64);
      } else if (action < 8) {
        ordering.barrier();
        oracle.meet(threads_in(3, 15));
      } else if (action < 18) {
        const std::uint32_t lanes = has_part_masks ? random.bits() % 16 : 15;
        ordering.sync_warp(warp, lanes, !has_part_masks);
        oracle.meet(threads_in(1 << warp, lanes));
      } else {
        const detail::Thread thread = threads_in(1 << warp, 15)[random.bits() % 4];
        const auto kind = static_cast<detail::AccessKind>(std::max<int>(random.bits() % 6, 2) - 2);
        const bool reported = history.add(0, 4, kind, true, {thread, ordering.now()}, ordering).time != 0;
        raced = oracle.races(thread, kind);
        ASSERT_TRUE(reported == raced || (has_part_masks && raced)) << "seed " << seed;
        ++(raced ? races : sound_accesses);
      }
    }
  }
  EXPECT_GT(races, 200);
  EXPECT_GT(sound_accesses, 1000);
}

}  // namespace
}  // namespace cellglass::lab
