// The questions that can be put to a NeighbourIndex, and their answers. Every array is in the device's memory.
#pragma once

#include "engine/core/progress.hpp"
#include "engine/query/lattice.hpp"
#include "engine/query/numbers.hpp"
#include "engine/search/structure_info.hpp"

namespace cellglass {

struct IndexOptions {
  std::string structure = "auto";  ///< or one of query_structure_names()
  Numbers radii;                   ///< one for each point, if they have any
  double cell_size = 1;            ///< as in SearchOptions
  int x_subdivisions = 1;
  Kernels kernels = Kernels::tuned;
  Progress progress;  ///< hears from a CPU every few hundredths of a second
};

std::vector<std::string> query_structure_names();

/// The pairs whose distance, in float64, is under the cutoff plus both their radii.
struct Within {
  double cutoff = 0;
  Numbers queries;      ///< if there are none the points ask, and none is its own neighbour but as another image
  Numbers query_radii;  ///< zero if there are none
  /// Each pair once: in the row of its lower index or, for a point and its own image, if the first step of the shift is
  /// forwards. Only without queries.
  bool half = false;
};

/// What a list holds beside indices.
struct ListColumns {
  bool shifts = false;  ///< in open space, where all would be zero, there are none even so
  bool distances = false;
};

/// Compressed sparse rows: query i has entries offsets[i] to offsets[i + 1], in no particular order.
struct NeighbourLists {
  Buffer<std::uint64_t> offsets;
  Buffer<Index> indices;
  Buffer<Shift> shifts;
  Buffer<double> distances;
};

/// k entries for each query: nearest first, and the lower index first among equals.
struct NearestLists {
  Buffer<Index> indices;
  Buffer<double> distances;
};

}  // namespace cellglass
