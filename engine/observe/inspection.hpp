// A copy of the start of every array that a step touches, to compare before and after a kernel.
#pragma once

#include "engine/search/search.hpp"

namespace cellglass {

struct Inspection {
  static constexpr std::size_t most_entries = 1024;

  struct Array {
    const char* name;
    ArrayInfo::Meaning place, value;
    std::size_t size;                   ///< of the whole array
    std::vector<std::uint64_t> values;  ///< the first few
  };

  std::vector<Position> next, current;
  /// The next ids, the structure's arrays, the current ids and the neighbour counts.
  std::vector<Array> arrays;
  /// False if a Verlet list is kept in this step, so that the launches which would rebuild it idle.
  bool rebuilding = true;
  Index blocks = 0;  ///< in `sparse`
};

/// Waits. It only copies, so it is safe in the middle of a step.
Inspection inspect_arrays(const Search& search);

}  // namespace cellglass
