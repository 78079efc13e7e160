// Which accesses are sure to come before which: the happens-before order of barriers, __syncwarp, fences and atomics.
// Two accesses that it does not order could come either way round on a GPU, whatever order they are interpreted in.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/lab/interpreter/addresses.hpp"

namespace cellglass::lab::detail {

/// A thread of the grid: its block's number times 1024, plus its own.
using Thread = std::uint32_t;
inline constexpr int thread_bits = 10;
inline constexpr std::uint64_t most_blocks = std::uint64_t{1} << (32 - thread_bits);

constexpr std::uint32_t block_of(Thread thread) { return thread >> thread_bits; }
constexpr std::uint32_t within_block(Thread thread) { return thread % (1 << thread_bits); }
constexpr std::uint32_t warp_of(Thread thread) { return within_block(thread) / 32; }

struct AccessRecord {
  Thread thread = 0;
  std::uint32_t time = 0;  ///< by its block's clock, from 1; 0 if there has been no access
  std::uint32_t operation = 0;
};

/// Blocks run one after another. Each has a clock, which every synchronisation moves on.
class Ordering {
 public:
  void begin_block(std::uint32_t block, std::uint32_t threads);
  std::uint32_t now() const { return now_; }
  /// Whether any thread of this block has.
  bool has_fenced() const { return has_fenced_; }
  /// Whether any has in the launch, with any effect.
  bool has_any_fence() const { return has_fenced_ || !facts_.empty(); }

  /// Unless it `follows_fences`, which takes a search, it knows only of barriers and __syncwarp.
  bool comes_before(const AccessRecord& earlier, Thread thread, bool follows_fences) const {
    if (earlier.thread == thread || earlier.time == 0) return true;
    if (block_of(earlier.thread) == block_) {
      if (earlier.time < barrier_time_) return true;
      if (earlier.thread / 32 == thread / 32 &&
          earlier.time < warps_[warp_of(thread)].time_between(thread % 32, earlier.thread % 32))
        return true;
    }
    return has_acquired_ && follows_fences && is_known(earlier, thread);
  }

  void barrier();
  /// A barrier for only some warps. Those that merely arrive learn nothing.
  void barrier(std::uint32_t arrived_warps, std::uint32_t waiting_warps);
  void sync_warp(std::uint32_t warp, std::uint32_t lanes, bool is_whole);
  void fence(std::uint32_t warp, std::uint32_t lanes, bool is_block_scope);
  /// An atomic or volatile write passes on what a fence has made visible, to whoever reads it in the same way.
  void publish(Thread thread, Address address) {
    if (has_fenced_) publish_fenced(thread, address);
  }
  void acquire(Thread thread, Address address) {
    if (!facts_.empty()) acquire_published(thread, address);
  }

  /// The searching done since the last call, as a number of instructions.
  std::uint64_t take_work() { return std::exchange(work_, 0) / 2; }
  std::size_t bytes() const { return facts_.size() * sizeof(Fact); }

 private:
  /// One more than an index into facts_, or 0 for nothing.
  using Knowledge = std::uint32_t;

  /// The accesses of these lanes of these warps before this time have happened, and so has all that `also` knows.
  struct Fact {
    std::uint32_t block = 0, warps = 0, lanes = 0, time = 0;
    bool is_block_scope = false;
    std::array<Knowledge, 2> also{};
    mutable std::uint32_t visit = 0;
  };

  struct WarpClock {
    std::uint32_t whole = 0;
    bool has_parts = false;
    std::array<std::array<std::uint32_t, 32>, 32> parts;  ///< when each lane last met each other

    std::uint32_t time_between(std::uint32_t lane, std::uint32_t other) const {
      return has_parts ? std::max(whole, parts[lane][other]) : whole;
    }
  };

  struct ThreadClock {
    std::uint32_t fenced = 0, fenced_for_grid = 0;
    Knowledge acquired = 0, last_read = 0;
  };

  __attribute__((noinline)) bool is_known(const AccessRecord& earlier, Thread thread) const;
  void publish_fenced(Thread thread, Address address);
  void acquire_published(Thread thread, Address address);
  Knowledge with(Knowledge knowledge, Fact fact);
  Knowledge joined(Knowledge a, Knowledge b);
  std::unordered_map<Address, Knowledge>& published_near(Address address) {
    return is_shared(address) ? published_in_block_ : published_;
  }

  std::uint32_t block_ = 0, now_ = 1, barrier_time_ = 0;
  bool has_acquired_ = false, has_fenced_ = false, has_fenced_for_grid_ = false;
  std::vector<WarpClock> warps_ = std::vector<WarpClock>(32);
  std::vector<ThreadClock> threads_;
  std::vector<Fact> facts_;
  std::unordered_map<Address, Knowledge> published_, published_in_block_;
  mutable std::uint32_t visit_ = 0;
  mutable std::uint64_t work_ = 0;
  mutable std::vector<Knowledge> to_visit_;
};

/// Calls `visit(lane)` for each bit that is set.
template <class Visit>
void for_each_lane(std::uint32_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(__builtin_ctz(lanes));
}

}  // namespace cellglass::lab::detail
