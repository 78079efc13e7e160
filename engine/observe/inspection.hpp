// A copy of the start of every array that a step touches, to compare before and after a kernel.
#pragma once

#include "engine/search/search.hpp"

namespace cellglass {

class Simulation;

struct Inspection {
  static constexpr std::size_t most_entries = 1024;

  struct Array {
    const char* name;
    ArrayInfo::Meaning place, value;
    std::size_t size;                   ///< of the whole array
    std::vector<std::uint64_t> values;  ///< the first few
    std::vector<bool> written;          ///< by the stage that was watched, whether or not it changed them
  };

  std::vector<Position> next, current;
  /// The ids in the next copy, the structure's arrays of integers, the current ids and the neighbour counts.
  std::vector<Array> arrays;
  bool idled = false;  ///< the stage that was watched found its condition false
  /// Whether the structure's content indexes the next copy as it now lies, and not as it lay in an earlier step.
  bool indices_are_fresh = false;
  std::vector<Position> staged;  ///< deprecated: a copy of `next`
};

/// These wait. They only copy, so they are safe in the middle of a step.
Inspection inspect_arrays(const Search& search);
Inspection inspect_arrays(const Simulation& simulation);

/// Runs the next stage, as Simulation::advance_stage does, and finds which entries it stored to.
Inspection watch_next_stage(Simulation& simulation);

}  // namespace cellglass
