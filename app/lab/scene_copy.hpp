// The particles of the running scene, copied to the host and laid out as the lab's kernels take them.
#pragma once

#include "engine/lab/exercises/values.hpp"
#include "engine/space/grid.hpp"

namespace cellglass {

class Search;

/// The parts of a step that a student's kernel can do.
enum class LabTask : std::uint8_t { count, scan, fill, histogram, neighbours };

/// Nothing if that built-in exercise is no part of a step.
std::optional<LabTask> task_of_exercise(std::string_view exercise);

struct SceneCopy {
  Box box;
  Grid grid;
  double cutoff = 1;
  Index in_scene = 0;               ///< particles, of which these are the first in memory
  std::vector<Position> positions;  ///< in memory order
  std::vector<float> speeds;        ///< empty if the particles have no velocities
  std::uint64_t step = 0;

  Vec3d point(Index i) const { return decode(box, positions[i]); }
};

/// Waits for the device. Between a move and its reorder, the `next` positions are the newer.
SceneCopy copy_scene(const Search& search, Index most = no_index, bool next = false);

struct LiveInputs {
  /// Under the names that the exercises give them.
  lab::CaseValues values;

  // Of count, scan and fill.
  std::vector<int> keys, counts, offsets;
  std::vector<Cell> cells;  ///< of each key, if the keys had to be renumbered; otherwise empty

  // Of the histogram, whose right answer is in `counts`.
  float bin_width = 1;

  // Of the neighbour loop, in the order of its positions.
  struct Site {
    Index particle;  ///< in the copy
    bool is_image;
    Vec3 at;  ///< in cutoffs
  };
  std::vector<Site> sites;
  int side = 1;

  /// The other sites that are within `reach` cutoffs of this one, which must be about 1.
  std::vector<Index> sites_near(Index site, double reach) const;
};

struct InputLimits {
  std::size_t most_cells = 0;
  bool renumbers = false;   ///< a larger grid's occupied cells. Otherwise that is an InputError
  bool has_images = false;  ///< across periodic faces, for the neighbour loop, which knows of none
};

/// The histogram is of speeds or, if there are none, of x.
LiveInputs live_inputs(LabTask task, const SceneCopy& copy, const InputLimits& limits);

/// Null if there is none of that name.
const lab::CaseValue* value_named(const lab::CaseValues& values, std::string_view name);

template <class T>
lab::CaseValue case_value(const std::string& name, lab::ElementType type, const std::vector<T>& elements) {
  lab::CaseValue value(name, type, 0);
  const auto bytes = std::as_bytes(std::span(elements));
  value.array.bytes.assign(bytes.begin(), bytes.end());
  return value;
}

inline constexpr lab::ElementType int_type{"int", ScalarType::i32}, float_type{"float", ScalarType::f32},
    float4_type{"float4", ScalarType::f32, 4};

}  // namespace cellglass
