// Times every structure on the same particles, checks their pairs, and recommends one.
#pragma once

#include <functional>
#include <optional>

#include "engine/core/progress.hpp"
#include "engine/search/search.hpp"
#include "engine/search/standings.hpp"

namespace cellglass {

struct RaceInput {
  std::span<const Vec3d> points;  ///< in the order that they were given
  Box box;                        ///< fitted to the points
  SearchOptions search;           ///< the cutoff, and the choices that the race does not vary
  DeviceOptions device;
  std::optional<std::uint64_t> step;  ///< of the simulation that the points were taken from, if they were
};

RaceReport run_race(const RaceInput& input, double queries_per_build, const Progress& progress);

enum class SweepOver : std::uint8_t { cell_size, skin, particles };

struct SweepEntry {
  double value;  ///< that was really used: the width of the cells or the skin, in cutoffs, or the particles
  RaceEntry row;
  std::optional<std::uint64_t> step;
};

/// Times the structure that the input names, or `verlet` for the skin. Fewer particles are a corner of the box, equally
/// dense.
std::vector<SweepEntry> run_sweep(const RaceInput& input, SweepOver variable, const Progress& progress);

}  // namespace cellglass
