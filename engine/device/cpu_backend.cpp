// The CPU back end. Its queue is the calling thread: work is done by the time it has been submitted.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include "engine/core/errors.hpp"
#include "engine/device/backend.hpp"
#include "engine/device/workspace.hpp"

namespace cellglass {
namespace {

class CpuMarker final : public Marker {
 public:
  void place() override { time_ = std::chrono::steady_clock::now(); }
  bool passed() const override { return true; }
  void wait() const override {}
  double microseconds_since(const Marker& earlier) const override {
    return std::chrono::duration<double, std::micro>(time_ - dynamic_cast<const CpuMarker&>(earlier).time_).count();
  }

 private:
  std::chrono::steady_clock::time_point time_;
};

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : threads_(threads) {}

  std::string name() const override {
    return "CPU, " + std::to_string(threads_) + (threads_ == 1 ? " thread" : " threads");
  }
  Hardware hardware() const override {
    return {threads_, 1, static_cast<std::size_t>(std::clamp(sysconf(_SC_LEVEL3_CACHE_SIZE), 4L << 20, 32L << 20))};
  }
  Stream stream() const override { return nullptr; }

  void* allocate(std::size_t bytes, Memory /*where*/) override {
    void* memory = bytes <= free_bytes() ? std::calloc(bytes, 1) : nullptr;
    if (memory == nullptr) return nullptr;
    allocated_ += bytes;
    ask_for_huge_pages(memory, bytes);
    return memory;
  }

  void release(void* memory, std::size_t bytes, Memory /*where*/) noexcept override {
    std::free(memory);
    allocated_ -= bytes;
  }

  std::function<void(void*)> disown(std::size_t bytes) override {
    allocated_ -= bytes;
    return [](void* memory) { std::free(memory); };
  }

  // Linux grants more than it has and kills the process later, so the budget is half the machine's memory.
  std::size_t free_bytes() const override {
    return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) / 2 - allocated_;
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void wait() override {}
  std::unique_ptr<Marker> make_marker() override { return std::make_unique<CpuMarker>(); }
  std::function<void()> capture(std::function<void()> enqueue) override { return enqueue; }
  void enter_range(const char* /*label*/) override {}
  void leave_range() override {}

  void scan(Workspace& /*workspace*/, Gate gate, const ScanArrays<std::uint32_t>& arrays) override {
    sum(gate, arrays);
  }
  void scan(Workspace& /*workspace*/, Gate gate, const ScanArrays<std::uint64_t>& arrays) override {
    sum(gate, arrays);
  }
  void sort(Workspace& workspace, const SortArrays<std::uint32_t>& arrays) override { radix_sort(workspace, arrays); }
  void sort(Workspace& workspace, const SortArrays<std::uint64_t>& arrays) override { radix_sort(workspace, arrays); }

 private:
  static constexpr int digit_bits = 11;

  /// Touching a large array for the first time, 4 KiB at a time, can take longer than filling it.
  static void ask_for_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = 2 << 20;
    if (std::align(huge_page, huge_page, memory, bytes) != nullptr) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  }

  template <class Counter>
  static void sum(Gate gate, const ScanArrays<Counter>& arrays) {
    if (gate.admits(true)) std::inclusive_scan(arrays.values, arrays.values + arrays.count, arrays.sums);
  }

  template <class Key>
  static void radix_sort(Workspace& workspace, const SortArrays<Key>& arrays) {
    const auto spare_keys = workspace.borrow<Key>("sort", arrays.count);
    const auto spare_values = workspace.borrow<Index>("sort", arrays.count);
    const int passes = std::max(1, (arrays.bits + digit_bits - 1) / digit_bits);
    SortArrays<Key> pass = arrays;
    for (int done = 0; done < passes; ++done) {
      const bool to_output = (passes - done) % 2 == 1;  // so that the last pass lands there
      pass.sorted_keys = to_output ? arrays.sorted_keys : spare_keys.data();
      pass.sorted_values = to_output ? arrays.sorted_values : spare_values.data();
      sort_by_digit(pass, done * digit_bits);
      pass.keys = pass.sorted_keys;
      pass.values = pass.sorted_values;
    }
  }

  template <class Key>
  static void sort_by_digit(const SortArrays<Key>& arrays, int shift) {
    std::array<Index, 1U << digit_bits> next{};
    const auto digit = [&](Index i) { return (arrays.keys[i] >> shift) % next.size(); };
    for (Index i = 0; i < arrays.count; ++i) ++next[digit(i)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), Index{0});
    for (Index i = 0; i < arrays.count; ++i) {
      const Index to = next[digit(i)]++;
      arrays.sorted_keys[to] = arrays.keys[i];
      arrays.sorted_values[to] = arrays.values[i];
    }
  }

  int threads_;
  std::size_t allocated_ = 0;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(int threads) { return std::make_unique<CpuBackend>(threads); }

#ifndef CELLGLASS_CUDA
std::unique_ptr<Backend> make_cuda_backend(Stream /*stream*/, bool /*pooled*/) {
  throw DeviceError("this build has no CUDA; with an NVIDIA driver installed, rebuild with CELLGLASS_CUDA=1 ./run");
}
#endif

}  // namespace cellglass
