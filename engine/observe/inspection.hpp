// A copy of the start of every array that a step touches, to compare before and after a kernel.
#pragma once

#include "engine/search/search.hpp"

namespace cellglass {

class Simulation;

struct Inspection {
  static constexpr std::size_t most_entries = 1024;
  /// After a stage that was watched. Someone asks for each of those, so more can be copied.
  static constexpr std::size_t most_watched = 1 << 18;

  struct Array {
    const char* name;
    ArrayInfo::Meaning place, value;
    std::size_t size;                   ///< of the whole array
    std::vector<std::uint64_t> values;  ///< the first few
    std::vector<bool> written;          ///< by the stage that was watched, whether or not it changed them

    std::vector<std::uint64_t> before;  ///< that stage; empty if none was watched
    std::optional<StageRole> made_by;   ///< the last stage of this step that has changed it
    bool is_final = false;              ///< what is left of the step will at most put its rows in order
    bool is_kept = false;               ///< from an earlier step, since the stages that write it have idled
    std::size_t finished_in = 0;        ///< the place in the step of the stage that makes it final
  };

  /// How one array divides another into rows, as the structure's RowLayout says.
  struct Rows {
    std::size_t bounds = 0, content = 0;  ///< places in `arrays`
    /// Row k's begin, or in a table its length, is at `first + k * step` in the bounds. Its end is `to_end` further.
    std::size_t first = 0, step = 1, to_end = 0;
    std::size_t row_stride = 0, entry_stride = 1, longest = 0;  ///< in a table
    bool by_cell = false;  ///< or by bucket; or else there is a row for each particle
    /// Each particle's row, by its index in the newest copy. Empty while the structure cannot tell.
    std::vector<Index> keys;
    std::vector<Cell> cells;  ///< of the first rows, if they are by cell

    bool is_table() const { return to_end == 0; }
  };

  std::vector<Position> next, current;
  /// The ids in the next copy, the structure's arrays of integers, the current ids and the neighbour counts.
  std::vector<Array> arrays;
  bool idled = false;  ///< the stage that was watched found its condition false
  /// Whether the structure's content indexes the next copy as it now lies, and not as it lay in an earlier step.
  bool indices_are_fresh = false;
  std::vector<Position> staged;  ///< deprecated: a copy of `next`
  std::vector<Rows> rows;        ///< the cells, and then any list of neighbours
};

/// These wait. They only copy, so they are safe in the middle of a step.
Inspection inspect_arrays(const Search& search);
Inspection inspect_arrays(const Simulation& simulation);

/// Runs the next stage, as Simulation::advance_stage does, and finds which entries it stored to.
Inspection watch_next_stage(Simulation& simulation);

}  // namespace cellglass
