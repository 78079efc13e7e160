#include "engine/lab/native.hpp"

#include <cstring>
#include <numeric>

#include "tests/support/support.hpp"

namespace cellglass::lab::native_test {

using testing::HasSubstr;

constexpr const char* source = R"(
  __global__ void add(int* x, int amount, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] += amount;
  }
  __global__ void reverse(const int* in, int* out, int n) {
    extern __shared__ int tile[];
    for (int i = threadIdx.x; i < n; i += blockDim.x) tile[i] = in[i];
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = tile[n - 1 - i];
  }
  __device__ int visits = 7;
  __global__ void greet(int* x) {
    printf("visit %d\n", visits);
    if (visits++ != 7 || (*x)++ != 0) __nanosleep(1000000);
  }
  __global__ void __launch_bounds__(32) small(int* x) { *x = 1; }
  __global__ void stray(int* x) { x[1LL << 40] = 1; }
  __global__ void spin(volatile int* x) { while (*x == 0) {} })";

/// The numbers from 0.
HostArray counting_array(std::size_t size) {
  std::vector<int> values(size);
  std::iota(values.begin(), values.end(), 0);
  const auto bytes = std::as_bytes(std::span(values));
  return {.name = "x", .bytes = {bytes.begin(), bytes.end()}};
}

int element_of(const HostArray& array, std::size_t index) {
  int value = 0;
  std::memcpy(&value, &array.bytes.at(4 * index), 4);
  return value;
}

class Native : public testing::Test {
 protected:
  KernelCall call_of(const char* kernel, std::vector<CallArgument> arguments) const {
    return {.entry = file.kernel(kernel).entry, .arguments = std::move(arguments)};
  }
  NativeReport run(const KernelCall& call, const NativeOptions& options = {}) const {
    return run_natively(file.ptx, {&call, 1}, options);
  }

  CompiledFile file = compile(source, {.architecture = 75});
  HostArray one = counting_array(1);
};

class NativeOnGpu : public Native {
 protected:
  void SetUp() override {
    if (native_architecture() == 0) GTEST_SKIP() << "there is no GPU";
  }
};

TEST_F(NativeOnGpu, MakesTheCallsInOrderOnSharedArrays) {
  constexpr int n = 15000;  // past 48 KiB of shared memory, and within Turing's 64 KiB
  HostArray in = counting_array(n), out = counting_array(n), none;
  std::vector calls{call_of("add", {{&in}, CallArgument::of(5), CallArgument::of(n)}),
                    call_of("reverse", {{&in}, {&out}, CallArgument::of(n)}),
                    call_of("add", {{&none}, CallArgument::of(5), CallArgument::of(0)})};
  calls[0].grid.x = 60;
  calls[0].block.x = calls[1].block.x = 256;
  calls[1].shared_bytes = 4 * n;
  const NativeReport report = run_natively(file.ptx, calls);
  ASSERT_TRUE(report.findings.empty()) << report.findings[0].message;
  for (int i = 0; i < n; ++i) {
    ASSERT_EQ(element_of(in, i), i + 5);
    ASSERT_EQ(element_of(out, i), n - 1 - i + 5);
  }
  EXPECT_NE(report.device, "");
  EXPECT_GT(report.microseconds, 1);
  EXPECT_GE(native_architecture(), 75);
}

TEST_F(NativeOnGpu, PrintsOnceAndRepeatsFromTheSameState) {
  const NativeReport report = run(call_of("greet", {{&one}}), {.timed_repeats = 9});
  EXPECT_EQ(report.output, "visit 7\n");
  EXPECT_EQ(element_of(one, 0), 1);
  EXPECT_LT(report.microseconds, 400) << "a repeat that finds another's results sleeps";
}

TEST_F(NativeOnGpu, ReportsALaunchThatTheDriverRefuses) {
  KernelCall call = call_of("small", {{&one}});
  call.block.x = 64;
  const NativeReport report = run(call);
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_THAT(report.findings[0].message, HasSubstr("cuLaunchKernel"));
  EXPECT_EQ(element_of(one, 0), 0);
}

TEST_F(NativeOnGpu, OutlivesABadAddressAndAnEndlessLoop) {
  if (std::getenv("CELLGLASS_REAL_GPU_FAULT") == nullptr)
    GTEST_SKIP() << "this can stall a shared GPU; set CELLGLASS_REAL_GPU_FAULT";
  EXPECT_EQ(run(call_of("stray", {{&one}})).findings.at(0).kind, Finding::Kind::out_of_bounds);
  EXPECT_EQ(run(call_of("spin", {{&one}}), {.most_seconds = 5}).findings.at(0).kind, Finding::Kind::too_long);
}

TEST_F(Native, ThrowsWhereThereIsNoGpu) {
  const std::string program = std::filesystem::read_symlink("/proc/self/exe").string();
  const WorkerProgram blind{"/usr/bin/env", {"CUDA_VISIBLE_DEVICES=-1", program, "lab-worker"}};
  EXPECT_EQ(native_architecture(blind), 0);
  EXPECT_THAT([&] { run(call_of("small", {{&one}}), {.worker = blind}); },
              refused_with<DeviceError>("there is no GPU"));
}

TEST_F(Native, ReportsAWorkerThatCrashesOrHangs) {
  const KernelCall call = call_of("small", {{&one}});
  const NativeReport crashed = run(call, {.worker = {"/bin/sh", {"-c", "echo so far; kill -SEGV $$"}}});
  EXPECT_THAT(crashed.findings.at(0).message, HasSubstr("crashed (signal 11)"));
  EXPECT_EQ(crashed.output, "so far\n");

  const NativeReport endless = run(call, {.most_seconds = 0.5, .most_output = 6, .worker = {"/bin/sh", {"-c", "yes"}}});
  EXPECT_EQ(endless.findings.at(0).kind, Finding::Kind::too_long);
  EXPECT_EQ(endless.output, "y\ny\ny\n");
  EXPECT_TRUE(endless.output_is_cut);
  EXPECT_EQ(element_of(one, 0), 0);
}

TEST_F(Native, RefusesACallThatDoesNotSuitTheKernel) {
  EXPECT_THAT([&] { run(call_of("add", {{&one}})); }, refused_with("takes 3 arguments"));
  EXPECT_THAT([&] { run(call_of("small", {CallArgument::of(1)})); }, refused_with("has 4 bytes"));
  EXPECT_THAT([&] { run({.entry = "absent"}); }, refused_with("no kernel absent"));
}

}  // namespace cellglass::lab::native_test
