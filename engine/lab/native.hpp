// Runs the same PTX on a GPU, in a worker process, so that a bad address or an endless loop costs only that process.
#pragma once

#include <span>

#include "engine/lab/call.hpp"
#include "engine/lab/compiler.hpp"

namespace cellglass::lab {

struct NativeOptions {
  int timed_repeats = 5;              ///< after the run that gives the answers, each from the arrays as they were given
  double most_seconds = 10;           ///< in all, from the start of the driver
  std::size_t most_output = 1 << 16;  ///< bytes from printf; the rest is dropped
  WorkerProgram worker;
};

struct NativeReport {
  std::vector<Finding> findings;  ///< without lines; if there are any, the arrays are left as they were
  std::string device;
  double microseconds = 0;  ///< the median for all the calls together, by CUDA events
  std::string output;
  bool output_is_cut = false;
};

/// The compute capability of the first GPU, such as 90, or 0 if there is none that can be used.
int native_architecture(const WorkerProgram& worker = {});

/// Makes the calls in order, and changes their arrays, which they may share. Throws DeviceError if there is no GPU, and
/// InputError if a call does not suit its kernel.
NativeReport run_natively(std::string_view ptx, std::span<const KernelCall> calls, const NativeOptions& options = {});

}  // namespace cellglass::lab
