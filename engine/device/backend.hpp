// What the CPU and CUDA each supply: memory, an ordered queue of work, clocks, scan and sort.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "engine/device/alarm.hpp"

struct CUstream_st;

namespace cellglass {

class Workspace;

/// The same type as cudaStream_t, without CUDA's headers.
using Stream = CUstream_st*;

/// A point in the queue, which tells the time at which the device passed it.
class Marker {
 public:
  virtual ~Marker() = default;
  virtual void place() = 0;
  virtual bool passed() const = 0;
  virtual void wait() const = 0;
  /// Both markers must have been passed.
  virtual double microseconds_since(const Marker& earlier) const = 0;
};

enum class Memory : std::uint8_t {
  device,
  pinned,
  uncleared  ///< device memory that need not start at zero, for an array that is written whole before it is read
};

/// The arrays of a key-and-value sort. Input and output must not overlap.
template <class Key>
struct SortArrays {
  const Key* keys;
  const Index* values;
  Key* sorted_keys;
  Index* sorted_values;
  Index count;
  int bits;  ///< keys are below 2^bits
};

template <class Counter>
struct ScanArrays {
  const Counter* values;
  Counter* sums;
  std::size_t count;
};

/// What kernels that size themselves to the hardware need to know.
struct Hardware {
  int processors;           ///< multiprocessors, or CPU threads
  int threads_each;         ///< that a processor holds at once
  std::size_t cache_bytes;  ///< the last cache before memory

  /// That it holds at once.
  Index threads() const { return processors * threads_each; }
};

class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string name() const = 0;
  virtual Hardware hardware() const = 0;
  /// The queue's stream; null on the CPU.
  virtual Stream stream() const = 0;
  /// Waits, and queues later work on this stream or, given null, on the one that it began with.
  virtual void use_stream(Stream /*stream*/) {}

  /// Zeroed memory, or null if there is not enough.
  virtual void* allocate(std::size_t bytes, Memory where) = 0;
  virtual void release(void* memory, std::size_t bytes, Memory where) noexcept = 0;
  virtual std::size_t free_bytes() const = 0;
  /// Forgets some device memory, and returns what frees it: on any thread, and even after the back end has gone.
  virtual std::function<void(void*)> disown(std::size_t /*bytes*/) { return {}; }

  /// Queues a copy between any two kinds of memory.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void wait() = 0;
  virtual std::unique_ptr<Marker> make_marker() = 0;

  /// A function that queues what `enqueue` queues, at less cost if it can: on CUDA, as one graph.
  virtual std::function<void()> capture(std::function<void()> enqueue) = 0;

  /// Brackets work for a profiler.
  virtual void enter_range(const char* label) = 0;
  virtual void leave_range() = 0;

  /// Gives each value the sum of itself and all before it. The sums may replace the values.
  virtual void scan(Workspace& workspace, Gate gate, const ScanArrays<std::uint32_t>& arrays) = 0;
  virtual void scan(Workspace& workspace, Gate gate, const ScanArrays<std::uint64_t>& arrays) = 0;
  /// A stable radix sort.
  virtual void sort(Workspace& workspace, const SortArrays<std::uint32_t>& arrays) = 0;
  virtual void sort(Workspace& workspace, const SortArrays<std::uint64_t>& arrays) = 0;
};

std::unique_ptr<Backend> make_cpu_backend(int threads);
/// Throws DeviceError, with the reason and a remedy, if there is no usable GPU. A null stream means one of its own.
std::unique_ptr<Backend> make_cuda_backend(Stream stream, bool pooled = false);

}  // namespace cellglass
