// The state of one interpreted launch. Blocks run one after another, and a block's warps take turns.
#pragma once

#include <chrono>
#include <deque>

#include "engine/lab/interpreter.hpp"
#include "engine/lab/interpreter/access_history.hpp"
#include "engine/lab/interpreter/program.hpp"

namespace cellglass::lab::detail {

/// An array or a variable that many threads can reach.
struct Region {
  std::string name;
  ptx::StateSpace space;
  std::size_t element_bytes;  ///< 0 if it is not known
  std::span<std::byte> bytes;
  std::vector<std::uint8_t> defined;  ///< for each byte; empty if all are
  AccessHistory history;
};

/// The registers and stack variables of every lane's call at one depth.
struct CallFrame {
  std::vector<Register> registers;
  std::size_t bytes_each = 0;
  std::vector<std::byte> stack;
  std::vector<std::uint8_t> defined;
  std::array<std::uint32_t, 32> function{}, called_from{};
};

/// As on a GPU since Volta, each lane has a program counter of its own.
struct Warp {
  std::uint32_t index = 0;
  std::uint32_t live = 0;
  std::uint32_t at_collective = 0, at_barrier = 0;  ///< their counters stay on that operation
  std::uint32_t yielded = 0;                        ///< spinning, and so letting others run first
  std::array<std::uint32_t, 32> counters{};
  std::array<std::uint16_t, 32> depths{};
  std::deque<CallFrame> frames;
  std::vector<Register> own;

  std::uint32_t ready() const { return live & ~(at_collective | at_barrier); }
};

/// Where a lane's access falls.
struct Location {
  std::byte* bytes = nullptr;  ///< null if it is outside every array
  std::uint8_t* defined = nullptr;
  Region* region = nullptr;           ///< null on the stack
  std::uint32_t variable = no_index;  ///< on the stack
  std::int64_t offset = 0;
};

/// Where values that are undefined came from.
struct Origin {
  std::uint32_t operation, lanes;
  Thread first_thread;
  ptx::Lanes places;  ///< addresses, or the lanes that a shuffle read
};

inline std::uint32_t lanes_where(const ptx::Lanes& predicate) {
  std::uint32_t lanes = 0;
#pragma GCC unroll 32
  for (int lane = 0; lane < 32; ++lane) lanes |= static_cast<std::uint32_t>(predicate[lane] & 1) << lane;
  return lanes;
}

class Machine {
 public:
  Machine(const Program& program, const KernelCall& call, const RunOptions& options);
  RunReport run();

 private:
  /// Thrown once a finding has ended the run.
  struct Stop {};

  /// Lanes of one warp that are at the same place, running together.
  struct Group {
    Warp& warp;
    std::uint32_t lanes, counter, depth;
    std::array<Register*, 3> banks;

    Register& operator[](Slot slot) const { return banks[slot.bank][slot.index]; }
  };

  // set_up.cpp
  Region& add_region(std::string name, ptx::StateSpace space, std::size_t element_bytes, std::span<std::byte> bytes);
  std::span<std::byte> allocate(std::size_t bytes);
  void add_variables();
  void add_arguments();
  void begin_block(std::uint32_t block);
  void begin_warp(Warp& warp, std::uint32_t index);
  void set_special_registers(Warp& warp, bool only_clocks);
  CallFrame& frame_at(Warp& warp, std::uint32_t depth);
  void take_memory(std::size_t bytes);
  void finish_report();

  // scheduling.cpp
  void run_block();
  void run_warp(Warp& warp);
  void run_group(Group group, std::uint32_t meeting_place);
  bool run_control(Group& group, const Operation& operation, std::uint32_t active);
  void compute(const Group& group, const Operation& operation, std::uint32_t active);
  void compute_address(const Group& group, const Operation& operation, std::uint32_t active);
  bool is_spinning();
  void check_limits(int line);
  Group group_at(Warp& warp, int lane, std::uint32_t lanes);

  // tracing.cpp
  /// Whether it added an event, which trace_results() completes once the operation has run.
  bool trace(const Group& group, const Operation& operation, std::uint32_t active);
  void trace_results(const Group& group, const Operation& operation);

  // accesses.cpp
  Location locate(Address address, std::size_t width, Warp& warp, int lane);
  std::uint32_t resolve(const Group& group, const Operation& operation, std::uint32_t active);
  void count_access(const Group& group, const Operation& operation, std::uint32_t lanes);
  __attribute__((noinline)) void check_race(const Group& group, const Operation& operation, int lane, int element,
                                            AccessKind kind, bool changes);
  template <AccessKind kind>
  __attribute__((flatten)) void check_races(const Group& group, const Operation& operation, std::uint32_t lanes,
                                            int element, std::uint32_t changed);
  void load(const Group& group, const Operation& operation, std::uint32_t active);
  void store(const Group& group, const Operation& operation, std::uint32_t active);
  void update_atomically(const Group& group, const Operation& operation, std::uint32_t active);
  std::uint32_t origin_of(const Group& group, std::uint32_t lanes, const ptx::Lanes& places);

  // calls.cpp
  void call(const Group& group, const Operation& operation, std::uint32_t active);
  void leave(const Group& group, std::uint32_t active);
  void copy_variables(Warp& warp, int lane, std::uint32_t from_depth, std::span<const std::uint32_t> from,
                      std::uint32_t to_depth, std::span<const std::uint32_t> to);
  std::uint64_t argument_of(const Group& group, const Operation& operation, int lane, std::size_t which);
  std::string text_at(Address address, Warp& warp, int lane);
  void print(const Group& group, const Operation& operation, int lane);
  void fail_assertion(const Group& group, const Operation& operation, int lane);

  // synchronisation.cpp
  void release_collectives(Warp& warp);
  void complete_collective(Warp& warp, std::uint32_t lanes);
  void shuffle(Warp& warp, std::uint32_t lanes, const Register& values, Register& results, Register& in_range);
  std::uint32_t members_named_by(Warp& warp, int lane);
  std::uint32_t barrier_input(Warp& warp, int lane, std::size_t which);
  void arrive(const Group& group, const Operation& operation, std::uint32_t active);
  bool release_block_barrier();
  void release_barrier(std::uint32_t warps);
  void explain_deadlock();

  // explanations.cpp
  /// False if there has been such a finding already, which then counts once more.
  bool is_new(Finding::Kind kind, int line, int other_line = 0, int variant = 0);
  void report(std::string message, std::initializer_list<Thread> threads = {}, std::string element = "");
  [[noreturn]] void stop(Finding::Kind kind, int line, std::string message);
  ThreadId id_of(Thread thread) const;
  std::string name_of(Thread thread) const;
  std::string element_at(const Location& location, std::size_t width) const;
  void explain_bad_access(const Group& group, const Operation& operation, int lane);
  __attribute__((noinline)) void explain_race(const AccessRecord& earlier, const AccessRecord& later,
                                              const Location& location);
  void check_defined(const Group& group, const Register& value, std::uint32_t lanes, const char* use) {
    if ((value.undefined & lanes) != 0)
      explain_undefined(group, value.origin, __builtin_ctz(value.undefined & lanes), use);
  }
  void explain_undefined(const Group& group, std::uint32_t origin, int lane, const char* use);

  Thread thread_of(const Warp& warp, int lane) const { return block_ << thread_bits | (warp.index * 32 + lane); }
  const Operation& operation_of(const Warp& warp, int lane) const { return program_.operations[warp.counters[lane]]; }

  const Program& program_;
  const KernelCall& call_;
  const RunOptions& options_;
  RunReport report_;
  std::map<std::tuple<Finding::Kind, int, int, int>, std::size_t> reported_;
  std::size_t latest_ = 0;              ///< the finding that is_new() was last asked about
  std::map<std::size_t, int> reaches_;  ///< of each race: 0 within a warp, 1 within a block, or 2
  std::vector<Costs> costs_;            ///< of each operation

  std::deque<Region> regions_;
  std::vector<Region*> windows_, shared_windows_;
  std::vector<std::pair<HostArray*, Region*>> arrays_;
  std::deque<std::vector<std::byte>> storage_;
  std::vector<Register> constants_;
  std::size_t memory_taken_ = 0;

  std::uint32_t block_ = 0;
  bool is_traced_ = false;
  Costs costs_before_;  ///< of the operation that is being traced
  std::vector<Warp> warps_;
  std::array<std::uint32_t, 16> arrived_warps_{};  ///< at each numbered barrier that counts its threads
  Ordering ordering_;
  std::vector<Origin> origins_;  ///< the first stands for a variable that was never assigned
  std::unordered_map<Address, std::uint32_t> stored_origins_;

  // Of the access in hand.
  ptx::Lanes addresses_{};
  std::array<Location, 32> locations_;
  Region* only_region_ = nullptr;  ///< if every lane is soundly within one array of global or shared memory

  std::uint64_t instructions_ = 0, next_check_ = 0;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  /// A loop spins if it polls the same addresses as last time round, and no thread has changed memory since.
  std::uint64_t polled_ = 0, last_polled_ = 0, idle_loops_ = 0, idle_turns_ = 0;
};

}  // namespace cellglass::lab::detail
