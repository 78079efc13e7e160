#include "engine/search/options.hpp"

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/search/search.hpp"

namespace cellglass {
namespace {

bool can_store(const IndexedPoints& points, const Grid& grid) {
  return grid.cell_count() <= clamped<std::uint64_t>(std::uint64_t{32} * points.size(), 1 << 20, 1 << 30);
}

}  // namespace

bool SearchOptions::operator==(const SearchOptions& other) const {
  const auto fields = [](const SearchOptions& o) {
    return std::tie(o.cutoff, o.structure, o.cell_size, o.skin, o.curve, o.slot_layout, o.reorder, o.kernels,
                    o.x_subdivisions, o.structures, o.buckets, o.list_form);
  };
  return fields(*this) == fields(other);
}

void declare_search_parameters(Settings& settings) {
  using enum Parameter::Kind;
  const SearchOptions defaults;
  std::vector<std::string> structures = structure_names();
  structures.insert(structures.begin(), defaults.structure);
  const auto declare = [&](Parameter parameter) {
    parameter.group = Parameter::Group::search;
    settings.declare(std::move(parameter));
  };
  declare(
      {.name = "structure",
       .help = "How neighbours are found. All find the same pairs. auto is counting, or hashed in mostly empty space.",
       .kind = choice,
       .choices = structures});
  declare({.name = "kernels",
           .help = "The fastest kernels that we have for counting and verlet, or the plain ones that explain them.",
           .kind = choice,
           .choices = {"tuned", "plain"}});
  declare(
      {.name = "cell_size",
       .unit = "cutoffs",
       .help = "The least width of a cell. Smaller cells offer fewer false candidates, but there are more to visit.",
       .value = defaults.cell_size,
       .allowed = {0.25, 8},
       .slider = {0.25, 3}});
  declare({.name = "x_subdivisions",
           .help =
               "Cuts each cell into this many along x. A row of cells is contiguous in memory however it is cut, so "
               "this trims the candidates and adds no runs. A list of masks uses at least 4.",
           .kind = integer,
           .value = static_cast<double>(defaults.x_subdivisions),
           .allowed = {1, 8},
           .former_name = "cell_slices"});
  declare({.name = "skin",
           .unit = "cutoffs",
           .help = "How far beyond the cutoff a Verlet list reaches. It lasts until something has moved half of that.",
           .value = defaults.skin,
           .allowed = {0, 1},
           .slider = {0, 0.5}});
  declare({.name = "list_form",
           .help = "How the tuned kernels keep a Verlet list: as indices, or as a bit for each candidate, which suits "
                   "many particles on a GPU.",
           .kind = choice,
           .choices = {"auto", "table", "masks"}});
  declare({.name = "curve",
           .help = "The order in which the sorted structure lays its cells out in memory.",
           .kind = choice,
           .value = static_cast<double>(defaults.curve),
           .choices = {"row-major", "morton", "hilbert"}});
  declare({.name = "slot_layout",
           .help = "What lies side by side in the slot table: one cell's slots, or the same slot of adjacent cells.",
           .kind = choice,
           .value = static_cast<double>(defaults.slot_layout),
           .choices = {"cell-major", "slot-major"}});
  declare({.name = "buckets",
           .unit = "per particle",
           .help = "The size of the spatial hash's table. In a smaller one, more cells collide.",
           .value = defaults.buckets,
           .allowed = {0.001, 16},
           .slider = {0.01, 2}});
  declare({.name = "shuffle",
           .help = "Scatter the particles through memory and stop reordering them. The pairs stay; the speed goes.",
           .kind = flag});
}

SearchOptions search_options_from(const Settings& settings, double cutoff) {
  return {.cutoff = cutoff,
          .structure = settings.at("structure").text(),
          .cell_size = settings.get("cell_size"),
          .skin = settings.get("skin"),
          .curve = settings.get<CurveKind>("curve"),
          .slot_layout = settings.get<SlotLayout>("slot_layout"),
          .reorder = !settings.get<bool>("shuffle"),
          .kernels = settings.get<Kernels>("kernels"),
          .x_subdivisions = settings.get<int>("x_subdivisions"),
          .buckets = settings.get("buckets"),
          .list_form = settings.get<ListForm>("list_form")};
}

bool dense_grid_fits(const IndexedPoints& points, double cell_width) {
  return can_store(points, Grid(points.box(), cell_width, cell_width));
}

Grid dense_grid(const IndexedPoints& points, double reach, double cell_size, int parts) {
  const double wanted = reach * cell_size;
  double width = wanted;
  while (!dense_grid_fits(points, width)) width *= 1.1;
  if (width > std::max(wanted, 3 * reach) && points.size() > Brute::most_particles) {
    throw CapacityError(concatenated(
        "a dense grid here needs ", significant(static_cast<double>(Grid(points.box(), reach, wanted).cell_count()), 3),
        " cells, nearly all empty; use the structure 'sparse', 'hashed' or 'tree'"));
  }
  const Grid grid(points.box(), reach, width);
  while (!can_store(points, grid.subdivided(parts))) --parts;
  return grid.subdivided(parts);
}

}  // namespace cellglass
