// Checks what a student's kernel made of the running scene, and finds the particles and cells that it got wrong.
#pragma once

#include "app/lab/swap_report.hpp"
#include "engine/lab/interpreter.hpp"

namespace cellglass {

struct LiveResult {
  const SceneCopy& copy;
  const LiveInputs& inputs;
  std::vector<int> output;
  std::vector<int> engine_neighbours;  ///< of each particle of the copy, for the neighbour loop
  /// Runs the kernel again from the start, and returns its trace. That is empty if it cannot be interpreted.
  std::function<std::vector<lab::TraceEvent>(lab::RunOptions)> trace;
  std::uint32_t threads_per_block = 1;
};

Damage damage_of(LabTask task, const LiveResult& result);

}  // namespace cellglass
