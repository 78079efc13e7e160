// What a race of the structures measures, and how it ranks them.
#pragma once

#include <functional>
#include <optional>

#include "engine/device/device.hpp"
#include "engine/search/structure_info.hpp"

namespace cellglass {

/// The median of several runs after a warm-up, with the fastest and slowest.
struct RaceTime {
  double median = 0, low = 0, high = 0;  ///< in microseconds
};

struct RaceEntry {
  std::string structure;
  double cell_size = 1;     ///< as it was asked for or, if the cells were widened, as it would have to be
  std::string skip_reason;  ///< why it could not run; empty if it did
  RaceTime build;           ///< from the given order
  RaceTime sorted_build;    ///< from the order that its last build left
  RaceTime query;           ///< one pass over every particle's neighbours
  std::size_t bytes = 0;    ///< the structure and its scratch, without the particles
  std::uint64_t pairs = 0;
  double candidates_per_pair = 0;
  bool verified = false;  ///< its pairs are those of the points as given, in float64, but for borderline ones

  Kernels build_kernels = Kernels::plain, query_kernels = Kernels::plain;  ///< those that ran
  double cell_width = 0;  ///< of the cells that it really had, in cutoffs; 0 if it has none
  bool widened = false;   ///< by more than it takes to fit a whole number of cells in the box
  double skin = 0;        ///< that it really had, in cutoffs
  bool tied = false;      ///< noise could account for its gap to the first row, or it is the first and another is tied

  double cost(double queries_per_build) const { return build.median + queries_per_build * query.median; }
  /// The least is the best.
  auto rank(double queries_per_build) const {
    return std::tuple(!skip_reason.empty(), !verified, cost(queries_per_build));
  }
};

struct RaceReport {
  std::vector<RaceEntry> rows;  ///< each structure at its best cell size, cheapest first; the first is recommended
  /// The queries per build above which `verlet` is the cheapest, if its query is the fastest beyond the noise.
  std::optional<double> verlet_break_even;
  Index particles_checked = 0;
  std::string device;

  /// Like for like: the same ranking with the plain kernels throughout. Empty if no row ran tuned ones.
  std::vector<RaceEntry> plain_rows;
  std::string rounding;  ///< if positions are so coarse that every structure's pairs are wrong, the cause
  double queries_per_build = 1;
  std::optional<std::uint64_t> step;
};

/// Whether the slower row's fastest runs match the faster one's slowest, or its median is within 5%.
bool within_noise(const RaceEntry& faster, const RaceEntry& slower, double queries_per_build);

/// Waits. Only `work` is timed. Slow work gets fewer runs, but never under three.
RaceTime time_repeats(Device& device, const std::function<void()>& prepare, const std::function<void()>& work);

/// Puts the best first, and marks the ties and any row that disagrees with the first.
void put_in_order(std::vector<RaceEntry>& rows, const RaceReport& result);

}  // namespace cellglass
