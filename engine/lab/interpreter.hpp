// Runs PTX on the CPU, warp by warp, checking every access and counting what it would cost.
#pragma once

#include <map>
#include <optional>

#include "engine/lab/call.hpp"
#include "engine/lab/costs.hpp"
#include "engine/lab/ptx/module.hpp"

namespace cellglass::lab {

struct RunOptions {
  std::uint64_t most_instructions = 200'000'000;  ///< warp instructions, in the whole launch
  double most_seconds = 60;
  std::size_t most_output = 1 << 16;  ///< bytes from printf; the rest is dropped
  std::optional<Dim3> traced_block;
  std::size_t most_trace_events = 100'000;
  bool traces_every_block = false;
  std::string traced_array;  ///< if it is given, only the accesses to that array are traced
};

/// One instruction of one warp.
struct TraceEvent {
  enum class Memory : std::uint8_t { none, global, shared, local, constant };
  enum class Access : std::uint8_t { none, load, store, atomic };
  struct Address {
    int lane;
    std::string array;
    std::int64_t offset;            ///< in bytes from the array's start
    std::size_t element_bytes = 0;  ///< of the array; 0 if that is not known
  };

  int line = 0;
  std::uint32_t warp = 0, lanes = 0;
  std::string operation;  ///< such as "ld.global.f32"
  Memory memory = Memory::none;
  std::uint32_t bytes = 0;  ///< that each lane accesses
  std::vector<Address> addresses;
  std::uint32_t block = 0;  ///< counted in the order that blocks run
  Access access = Access::none;
  bool is_barrier = false;
  /// The bits that each of the 32 lanes worked out, loaded or stored, or that its atomic found. Of a vector, the first
  /// component. Empty for a branch, a barrier or an exchange between lanes.
  std::vector<std::uint64_t> values;
  std::uint32_t sectors = 0, conflicts = 0, collisions = 0;  ///< what it added to the Costs
};

struct RunReport {
  std::vector<Finding> findings;
  bool finished = true;  ///< false if a finding stopped it, so that the arrays are incomplete
  Costs costs;
  std::map<int, Costs> line_costs;
  std::string output;
  bool output_is_cut = false;
  std::vector<TraceEvent> trace;
  bool trace_is_cut = false;
};

/// Changes the call's arrays as the kernel does. Whatever the kernel does wrong is a finding, and it can reach no other
/// memory. Throws InputError if the call does not suit the kernel. Calls may run on several threads at once.
RunReport interpret(const ptx::Module& module, const KernelCall& call, const RunOptions& options = {});

}  // namespace cellglass::lab
