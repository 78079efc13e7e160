// Starts a worker, gives it one job, and stops it if it passes a limit.
#pragma once

#include <string>
#include <string_view>

#include "engine/lab/compiler.hpp"

namespace cellglass::lab {

struct WorkerLimits {
  double seconds = 0;
  std::size_t resident_bytes = 0;  ///< checked every 20 ms
  std::size_t reply_bytes = 0;
  std::size_t output_bytes = 1 << 16;  ///< of standard output, and of standard error; the rest is dropped
};

struct WorkerOutcome {
  enum class End : std::uint8_t { replied, crashed, out_of_time, out_of_memory, reply_too_long };

  End end = End::replied;
  std::string crash;  ///< such as "signal 11", with the start of what it wrote to standard error
  std::string reply, output;
  bool output_is_cut = false;
};

/// Throws Error if the program cannot be started. When this returns, the worker has gone.
WorkerOutcome run_worker(const WorkerProgram& program, std::string_view request, const WorkerLimits& limits);

/// Returns false if the descriptor takes no more.
bool write_all(int descriptor, std::string_view bytes);

}  // namespace cellglass::lab
