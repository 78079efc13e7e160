// The choices that shape a neighbour search, and the grids that follow from them.
#pragma once

#include <string>

#include "engine/containers/slot_table.hpp"
#include "engine/core/parameters.hpp"
#include "engine/search/indexed_points.hpp"
#include "engine/search/structure_info.hpp"
#include "engine/space/curves.hpp"
#include "engine/space/grid.hpp"

namespace cellglass {

class NeighbourLister;
struct SearchOptions;

/// Any SpatialIndex, made fit for Search. structure_type() in listing.hpp makes one.
struct StructureType {
  const char* name;
  const char* summary;
  std::unique_ptr<NeighbourLister> (*make)(const IndexedPoints&, const SearchOptions&);

  bool operator==(const StructureType&) const = default;
};

/// How the tuned kernels keep a Verlet list: as a table of indices, or as a bit for each candidate.
enum class ListForm : std::uint8_t { automatic, table, masks };

struct SearchOptions {
  double cutoff = 1;
  std::string structure = "auto";  ///< choose_structure() settles `auto`
  double cell_size = 1;            ///< the least width of a cell, in cutoffs
  double skin = 0.12;              ///< for `verlet`, in cutoffs
  CurveKind curve = CurveKind::hilbert;
  SlotLayout slot_layout = SlotLayout::cell_major;
  bool reorder = true;  ///< keep the particles in cell order
  Kernels kernels = Kernels::tuned;
  union {
    int x_subdivisions = 1;  ///< for `counting` and `verlet`: each cell is cut into this many along x
    [[deprecated("use x_subdivisions")]] int cell_slices;
  };
  std::vector<StructureType> structures;  ///< the caller's own, which `structure` may name
  double buckets = 2;                     ///< for `hashed`, for each particle
  ListForm list_form = ListForm::automatic;

  bool operator==(const SearchOptions& other) const;
};

void declare_search_parameters(Settings& settings);
SearchOptions search_options_from(const Settings& settings, double cutoff);

/// Whether a grid with every cell stored would take memory in proportion to the particles.
bool dense_grid_fits(const IndexedPoints& points, double cell_width);

/// A grid whose cells can all be stored. If that takes wider cells than were asked for, and so many particles might
/// then share one that the search would crawl, it throws CapacityError. Cells get as many of their `parts` as fit.
Grid dense_grid(const IndexedPoints& points, double reach, double cell_size, int parts = 1);

}  // namespace cellglass

#include "engine/compat/options.hpp"
