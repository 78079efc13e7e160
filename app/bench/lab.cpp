// The kernel lab's compiler, and its interpreter with every check on. All of it is timed on one core of the CPU.
#include <algorithm>
#include <array>

#include "app/bench/bench.hpp"
#include "engine/core/random.hpp"
#include "engine/lab/compiler.hpp"
#include "engine/lab/interpreter.hpp"

namespace cellglass {
namespace {

constexpr Index lab_block = 256, lab_candidates = 200;

constexpr std::string_view lab_kernels = R"(
__global__ void saxpy(int n, float a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

__global__ void histogram(int n, const int* keys, int* counts) {
  __shared__ int own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&own[keys[i]], 1);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

__global__ void scan(int n, const int* values, int* sums) {
  __shared__ int tile[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  tile[t] = i < n ? values[i] : 0;
  __syncthreads();
  for (int step = 1; step < blockDim.x; step *= 2) {
    int earlier = t >= step ? tile[t - step] : 0;
    __syncthreads();
    tile[t] += earlier;
    __syncthreads();
  }
  if (i < n) sums[i] = tile[t];
}

__global__ void neighbours(int n, int candidates, const float4* points, int* counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 own = points[i];
  int count = 0;
  for (int j = i / 8; j < i / 8 + candidates; ++j) {
    float4 other = points[j];
    float x = own.x - other.x, y = own.y - other.y, z = own.z - other.z;
    if (x * x + y * y + z * z < 64) ++count;
  }
  counts[i] = count;
}
)";

/// Whole numbers, so that floats give exact answers too.
template <class T>
std::vector<T> small_numbers(std::size_t count, std::uint32_t bound, std::uint32_t seed) {
  std::vector<T> numbers(count);
  for (Index k = 0; k < count; ++k) numbers[k] = static_cast<T>(Random(seed, k, 0).bits() % bound);
  return numbers;
}

template <class T>
lab::HostArray host_array(const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {"array", sizeof(T), {bytes.begin(), bytes.end()}, {}};
}

/// Times a thread for each item. The kernel takes their number, the `numbers`, the input and the output.
template <class In, class Out>
void time_interpreter(BenchRow& row, const char* kernel, const std::vector<lab::CallArgument>& numbers,
                      const std::vector<In>& input, const std::vector<Out>& before, const std::vector<Out>& after) {
  const lab::CompiledFile file = lab::compile(lab_kernels);
  if (!file.findings.empty()) throw Error("the benchmark's kernels do not compile: " + file.findings[0].message);
  lab::HostArray in = host_array(input), out;
  lab::KernelCall call{.entry = file.kernel(kernel).entry,
                       .grid = {static_cast<Index>((row.items + lab_block - 1) / lab_block), 1, 1},
                       .block = {lab_block, 1, 1},
                       .arguments = {lab::CallArgument::of(static_cast<int>(row.items))}};
  call.arguments.insert(call.arguments.end(), numbers.begin(), numbers.end());
  call.arguments.insert(call.arguments.end(), {{&in, {}}, {&out, {}}});
  std::array<double, 5> times{};
  row.verified = true;
  for (double& time : times) {
    out = host_array(before);
    time = microseconds_of([&] { row.verified &= lab::interpret(file.module, call).findings.empty(); });
    row.verified &= out.bytes == host_array(after).bytes;
  }
  std::ranges::sort(times);
  row.median_us = times[times.size() / 2];
  row.note = "threads, interpreted";
}

void time_compiling(BenchRow& row) {
  const std::string_view source = lab_kernels.substr(0, lab_kernels.find("__global__ void histogram"));
  std::array<double, 5> times{};
  row.items = 1;
  row.verified = true;
  for (double& time : times) time = microseconds_of([&] { row.verified &= lab::compile(source).kernels.size() == 1; });
  std::ranges::sort(times);
  row.median_us = times[times.size() / 2];
  row.note = "saxpy to PTX, with the start of the worker";
}

void time_saxpy(BenchRow& row) {
  const std::vector x = small_numbers<float>(row.items, 1000, 1), y = small_numbers<float>(row.items, 1000, 2);
  std::vector<float> expected(row.items);
  std::ranges::transform(x, y, expected.begin(), [](float a, float b) { return 3 * a + b; });
  time_interpreter(row, "saxpy", {lab::CallArgument::of(3.0F)}, x, y, expected);
}

void time_shared_histogram(BenchRow& row) {
  const std::vector keys = small_numbers<int>(row.items, lab_block, 3);
  std::vector<int> expected(lab_block);
  for (const int key : keys) ++expected[key];
  time_interpreter(row, "histogram", {}, keys, std::vector<int>(lab_block), expected);
}

void time_block_scan(BenchRow& row) {
  const std::vector values = small_numbers<int>(row.items, 100, 4);
  std::vector<int> expected = values;
  for (std::size_t k = 0; k < expected.size(); ++k) expected[k] += k % lab_block > 0 ? expected[k - 1] : 0;
  time_interpreter(row, "scan", {}, values, std::vector<int>(row.items), expected);
}

void time_neighbour_loop(BenchRow& row) {
  const std::vector points = small_numbers<float>(4 * (row.items + lab_candidates), 16, 5);
  std::vector<int> expected(row.items);
  for (std::size_t i = 0; i < row.items; ++i) {
    for (std::size_t j = i / 8; j < i / 8 + lab_candidates; ++j) {
      const auto gap = [&](int axis) { return points[4 * i + axis] - points[4 * j + axis]; };
      expected[i] += gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2) < 64 ? 1 : 0;
    }
  }
  time_interpreter(row, "neighbours", {lab::CallArgument::of(lab_candidates)}, points, std::vector<int>(row.items),
                   expected);
}

}  // namespace

void bench_lab(const Bench& bench) {
  const auto row = [&](const char* name, Index threads, double millions_a_second, void (*measure)(BenchRow&)) {
    bench.row(name, threads, {.most_us = threads / millions_a_second}, measure);
  };
  bench.row("lab/compile", 1, {}, time_compiling);
  row("lab/saxpy", 1 << 20, 21.0 / 4, time_saxpy);
  row("lab/shared-histogram", 1 << 20, 16.0 / 4, time_shared_histogram);
  row("lab/block-scan", 1 << 18, 3.0 / 4, time_block_scan);
  row("lab/neighbour-loop", 1 << 13, 0.1 / 4, time_neighbour_loop);
}

}  // namespace cellglass
