// What a structure says of itself, so that the panels need not know its type. Each optional part is a feature that
// only some structures have. Addresses are in device memory.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

#include "engine/space/curves.hpp"
#include "engine/space/position.hpp"

namespace cellglass {

enum class Kernels : std::uint8_t {
  tuned,  ///< for `counting` and `verlet`, while particles are kept in cell order in a box with no tilt
  plain   ///< one short kernel for each idea, as the lessons show them
};

/// Of a list that is reused. The device decides when to rebuild it, so the host never waits to find out.
struct ListState {
  std::uint32_t stale = 1;
  std::uint32_t rebuild_now = 0;
  std::uint32_t age = 0;  ///< steps since the last rebuild
  std::uint32_t rebuilds = 0;
};

struct StructureInfo {
  /// Headings for the rows that the neighbour loop reads.
  struct Rows {
    const char* key;
    const char* start;
    const char* content;
    bool keyed_by_cell;
  };
  struct Table {
    Index slots;  ///< for each cell
    std::size_t entries;
    const void* overflow_tag;  ///< the Fault::buffer that it raises
  };
  struct CurveKeys {
    Curve curve;
    const std::uint64_t* keys;  ///< one for each entry of the content, in rising order
  };
  struct Blocks {
    const Index* count;
    std::size_t bytes;
  };
  struct Skin {
    double width;
    const ListState* state;
    const Position* anchors;  ///< where each particle was at the last rebuild
  };

  const char* name = "";
  const char* summary = "";
  std::span<const std::string_view> parameters;  ///< of the search parameters that only some structures use
  bool has_cells = true;                         ///< if not, the whole box stands in as one cell
  bool loop_visits_cells = has_cells;
  Kernels build_kernels = Kernels::plain, query_kernels = Kernels::plain;

  std::optional<Rows> rows;
  std::optional<Table> slot_table;
  std::optional<CurveKeys> curve;
  std::optional<Blocks> blocks;
  std::optional<Skin> skin;
  std::optional<Index> buckets;  ///< of a spatial hash
  bool is_tree = false;

  /// False for a search parameter that would change nothing.
  bool uses(std::string_view parameter) const {
    constexpr std::string_view particular[] = {"cell_size", "x_subdivisions", "kernels", "skin",
                                               "curve",     "slot_layout",    "buckets"};
    return std::ranges::count(particular, parameter) == 0 || std::ranges::count(parameters, parameter) > 0;
  }
  /// The most by which the cells can be out of date, as a length.
  double slack() const { return skin ? skin->width : 0; }
};

}  // namespace cellglass
