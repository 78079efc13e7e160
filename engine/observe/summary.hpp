// The few numbers that come back from the device each frame, and the kernels that gather them.
#pragma once

#include "engine/analysis/quantities.hpp"
#include "engine/containers/histogram.hpp"
#include "engine/device/atomics.hpp"
#include "engine/observe/pointer.hpp"
#include "engine/physics/model.hpp"
#include "engine/raster/drawing.hpp"

namespace cellglass {

struct Request;

/// Of the finite values. If there were none, `low` is above `high`.
struct ValueRange {
  float low = INFINITY, high = -INFINITY;

  /// Any number of threads may do so at once.
  CELLGLASS_HD void widen(float value) {
    if (!(std::abs(value) < INFINITY)) return;
    atomic_min(low, value);
    atomic_max(high, value);
  }
};

struct Selection {
  Index index = no_index;  ///< in memory; no_index if nothing is selected
  ParticleId id = 0;
  Vec3 offset;  ///< from the box's origin
  Cell cell;
  Index slot = 0;  ///< its place among its cell's members
  Index key = 0;   ///< the row of the structure's arrays that it belongs to
  Index cells_visited = 0;
  Tally tally;
  std::uint64_t curve_key = 0;  ///< in `sorted`
  float strayed = 0;            ///< in `verlet`: how far it has moved since the list was built
  float samples[most_channels] = {};
  Index images = 0;  ///< the periodic images of candidates that are drawn for it
};

/// A window on the structure's arrays.
struct Strip {
  static constexpr Index rows = 24;
  static constexpr Index entries_per_row = 64;

  struct Row {
    std::uint64_t first;  ///< its offset in the content
    Index count;
    Index entries[entries_per_row];
    std::uint64_t lit;  ///< a bit for each entry
    Cell cell;
    bool has_cell;  ///< if not, it is a particle's list, or a place that no block has taken
  };
  Index first_key, keys;
  Row row[rows];
  bool is_reordered;  ///< the particles have since moved to match the content, so its entries are their old indices

  /// Where in memory the particle of an entry is now.
  CELLGLASS_HD Index index_of(const Row& one, Index entry) const {
    return is_reordered ? static_cast<Index>(one.first) + entry : one.entries[entry];
  }
};

/// From a replay of the plain loop on evenly spaced warps. A load is one trip of a warp round the innermost loop.
struct WarpCounts {
  static constexpr Index most_warps = 24;
  static constexpr Index most_loads = 4096;  ///< of one warp

  std::uint64_t warps, loads, busy_lanes;
  std::uint64_t position_sectors, index_sectors;  ///< of 32 bytes
  std::uint64_t branches, branch_lanes;           ///< the trips in which a lane found a neighbour, and those lanes
  std::uint64_t cut_short;                        ///< warps that reached `most_loads`
};

/// The density, mean velocity and velocity covariance of one block, as they lie in memory.
struct BlockSample {
  static constexpr Index components = 13;
  Index block;
  Cell corner;
  std::uint64_t mask;
  float values[components][cells_per_block];
  float largest[3];  ///< over all cells: density, mean speed and the covariance's trace
};

/// Of `hashed`.
struct BucketSample {
  static constexpr Index most_shown = 1024;

  Index used, shared;      ///< buckets with at least one occupied cell, and with several
  Index cells, colliding;  ///< occupied cells, and those of them that share a bucket
  Index strangers;  ///< particles that the selected one reads, but which are in another cell than the one it visits
  std::uint8_t cells_in[most_shown];  ///< the first buckets, up to 255
};

/// Of `tree`. The root is level 0.
struct TreeSample {
  static constexpr int levels_shown = 6;
  enum class Visit : std::uint8_t { untested, rejected, entered };
  struct Branch {
    Index count;  ///< zero if there is no such branch
    Visit visit;  ///< by the selected particle's query
  };

  Index depth, leaves;
  Index at_level;                 ///< boxes at the level that is drawn, and leaves above it
  Index tested, leaves_entered;   ///< by the selected particle's query
  Branch top[1 << levels_shown];  ///< the root is 1, and k divides into 2k and 2k + 1
};

struct Summary {
  static constexpr std::size_t most_picked = 48;

  Totals totals;
  std::uint64_t fullest;  ///< the occupancy of the fullest cell, times 2^32, plus its key
  Cell fullest_cell;
  Selection selection;
  Strip strip;
  WarpCounts warps;
  BlockSample block;
  ValueRange colour_range;  ///< only for ColourBy::quantity
  ValueRange channel_ranges[most_channels];
  Lit lit;
  ValueRange filter_range;
  Index filtered_in;  ///< the particles that pass the filter, if there is one
  float picked[most_picked];
  BucketSample buckets;
  TreeSample tree;
};

// Each of these queues its kernels. Addresses are in device memory.

/// Interleaved samples of the quantities, one item for each particle. `ranges`, if given, are widened to hold them.
void sample_quantities(const Search& search, std::span<const std::string_view> names, float* samples,
                       ValueRange* ranges = nullptr);
/// The occupancy of every stored cell, the fullest of them, and the slice if there is a buffers.
void survey_cells(const Search& search, const Slice& slice, std::int32_t* occupancies, Summary* summary,
                  const DrawBuffers& buffers);
Index stored_cells(const Search& search);

/// Writes every sphere, and empties the marks. Between a move and its reorder, the `next` positions are the newer.
/// It reads none of the structure's arrays, so it is safe in the middle of a step.
void draw_spheres(const Search& search, const Request& request, Radii radii, const DrawBuffers& buffers,
                  bool next = false, ValueRange* range = nullptr);
/// Shades the slice by where those same spheres are, for the middle of a step, when the cells are half built.
/// A slice that pools several cells in a texel is left clear.
void shade_cells(const Search& search, const Slice& slice, const DrawBuffers& buffers, bool next);
/// Follows one particle's neighbour loop through the real structure, and marks what it meets on the buffers.
void trace_selection(const Search& search, ParticleId id, const float* samples, int channels, Summary* summary,
                     const DrawBuffers& buffers);
/// From `first_key` or, given no_index, from just before the selection's row, or else from the first particle's.
/// Given `is_lit`, it flags the lit entries and, if it `follows_lit`, starts just before a lit cell's or particle's
/// row.
void copy_strip(const Search& search, Index first_key, Summary* summary, const std::uint8_t* is_lit = nullptr,
                bool follows_lit = false);
void count_warps(const Search& search, WarpCounts* counts);

/// The curve through the cells of `sorted`, or the blocks of `sparse`.
void draw_curve(const Search& search, const Summary* summary, Marks* marks);
void draw_blocks(const Search& search, Marks* marks);
/// These fill in the summary's sample, after any selection has been traced. Given marks, they draw the cells that
/// collide or the boxes at one level or, with a selection, what its query meets.
void survey_buckets(const Search& search, Summary* summary, Marks* marks);
void survey_tree(const Search& search, int level, Summary* summary, Marks* marks);

}  // namespace cellglass
