// Times every structure on the same particles, checks their pairs, and recommends one.
#pragma once

#include <functional>
#include <optional>

#include "engine/core/progress.hpp"
#include "engine/search/search.hpp"

namespace cellglass {

struct Course {
  std::span<const Vec3d> points;  ///< in the order that they were given
  Box box;                        ///< fitted to the points
  SearchOptions search;           ///< the cutoff, and the choices that the race does not vary
  DeviceOptions device;
};

/// The median of several runs after a warm-up, with the fastest and slowest.
struct Lap {
  double median = 0, low = 0, high = 0;  ///< in microseconds
};

struct RaceRow {
  std::string structure;
  double cell_size = 1;
  std::string excuse;     ///< why it could not run; empty if it did
  Lap build;              ///< from the given order
  Lap sorted_build;       ///< from the order that its last build left
  Lap query;              ///< one pass over every particle's neighbours
  std::size_t bytes = 0;  ///< the structure and its scratch, without the particles
  std::uint64_t pairs = 0;
  double candidates_per_pair = 0;
  bool verified = false;

  double cost(double queries_per_build) const { return build.median + queries_per_build * query.median; }
};

struct RaceResult {
  std::vector<RaceRow> rows;  ///< each structure at its best cell size, cheapest first; the first is recommended
  /// The queries per build above which `verlet` is the cheapest, if there is such a number.
  std::optional<double> verlet_break_even;
  Index particles_checked = 0;
  std::string device;
};

RaceResult race(const Course& course, double queries_per_build, const Progress& progress);

enum class SweepOver : std::uint8_t { cell_size, skin, particles };

struct SweepPoint {
  double value;
  RaceRow row;
};

/// Times the course's own structure, or `verlet` for the skin. Fewer particles are a corner of the box, equally dense.
std::vector<SweepPoint> sweep(const Course& course, SweepOver variable, const Progress& progress);

}  // namespace cellglass
