#include "app/cli/inspect_query.hpp"

#include <algorithm>
#include <iostream>
#include <numeric>

#include "app/cli/asked_query.hpp"
#include "app/cli/structure_report.hpp"
#include "engine/analysis/pair_counts.hpp"
#include "engine/io/pair_table.hpp"
#include "engine/query/neighbour_index.hpp"

namespace cellglass {
namespace {

template <class Number>
Json least_mean_and_most(const std::vector<Number>& values) {
  if (values.empty()) return {{"min", 0}, {"mean", 0.0}, {"max", 0}};
  return {{"min", std::ranges::min(values)},
          {"mean", std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size())},
          {"max", std::ranges::max(values)}};
}

Json lennard_jones_of(const std::vector<double>& distances) {
  double energy = 0;
  double virial = 0;
  for (const double distance : distances) {
    const double sixth = std::pow(distance, -6);
    energy += 4 * sixth * (sixth - 1);
    virial += 24 * sixth * (2 * sixth - 1);
  }
  if (!std::isfinite(energy + virial))
    throw InputError("the Lennard-Jones energy is infinite: two particles are in the same place, or nearly");
  return {{"energy", energy}, {"virial", virial}};
}

void report_within(Json& result, const Arguments& arguments, NeighbourIndex& index, Within within,
                   const ParticleData& data) {
  const bool pairs_points = !within.queries.is_given();
  const std::vector<Index> counts = index.count(within).download();
  result["pairs"] = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}) / (pairs_points ? 2 : 1);
  result["neighbours"] = least_mean_and_most(counts);
  result["structure"] = index.prepare(within).structure_name();

  const bool writes = !arguments.pairs.empty() && !arguments.nearest;
  const bool needs_pairs = writes || arguments.lennard_jones || (pairs_points && !data.species.empty());
  within.half = pairs_points;
  const PairTable table =
      needs_pairs ? PairTable::of(index.list(within, {.shifts = true, .distances = true})) : PairTable();
  if (arguments.lennard_jones) result["lj"] = lennard_jones_of(table.distances);
  if (pairs_points) report_species(result, data, table.pairs);
  if (writes) write_pair_table(open_output(arguments.pairs, arguments), table, ProgressLine().of("writing"));
}

void report_nearest(Json& result, const Arguments& arguments, NeighbourIndex& index, const RacedQuery& query) {
  const Index k = query.nearest;
  const PairTable table = PairTable::of(index.nearest(k, query.within.queries), k);
  std::vector<double> first;
  std::vector<double> last;
  for (std::size_t entry = 0; entry < table.distances.size(); entry += k) {
    first.push_back(table.distances[entry]);
    last.push_back(table.distances[entry + k - 1]);
  }
  result["nearest"] = {
      {"k", k}, {"first_distance", least_mean_and_most(first)}, {"last_distance", least_mean_and_most(last)}};
  const std::string& asked_for = index.options().structure;
  if (!result.contains("structure")) result["structure"] = asked_for == "auto" ? Tree::name : asked_for;
  if (!arguments.pairs.empty())
    write_pair_table(open_output(arguments.pairs, arguments), table, ProgressLine().of("writing"));
}

}  // namespace

Json inspect_by_query(const Arguments& arguments, const Recipe& recipe) {
  Device device(arguments.device);
  tell_of_fallback(device.fallback_reason());
  const AskedQuery asked(device, arguments, recipe.box, *recipe.points, recipe.data.get());
  const RacedQuery& query = asked.get();
  const SearchOptions search = search_options_from(recipe.settings, query.within.cutoff);
  IndexOptions options{search.structure, query.radii, search.cell_size, search.x_subdivisions, search.kernels};
  if (options.structure == Verlet::name) {
    std::cerr << "warning: a Verlet list cannot answer this query, so the structure is chosen automatically\n";
    options.structure = "auto";
  }
  NeighbourIndex index(device, query.points, query.lattice, options);

  Json result{{"particles", query.points.rows}};
  if (query.within.queries.is_given()) result["queries"] = query.within.queries.rows;
  if (arguments.cutoff || query.radii.is_given()) report_within(result, arguments, index, query.within, *recipe.data);
  if (query.nearest > 0) report_nearest(result, arguments, index, query);
  result["backend"] = device.backend_name();
  return result;
}

Recipe supercell_of(Recipe recipe) {
  const Box cell = recipe.box;
  Vec3d copies{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) {
    if (cell.is_periodic(axis)) copies[axis] = std::ceil(2 * recipe.settings.get("cutoff") / cell.widths()[axis]);
  }
  check_particle_count(static_cast<std::uint64_t>(
      std::min(copies.x * copies.y * copies.z * static_cast<double>(recipe.points->size()), 1e18)));
  std::vector<Vec3d> points;
  ParticleData data;
  data.species = recipe.data->species;
  const auto across = copies.as<std::uint64_t>();
  for (std::uint64_t copy = 0; copy < across.x * across.y * across.z && !recipe.points->empty(); ++copy) {
    const Vector3<std::uint64_t> place{copy % across.x, copy / across.x % across.y, copy / across.x / across.y};
    for (const Vec3d& point : *recipe.points) points.push_back(point + cell.along_edges(place.as<double>()));
    data.species_of.insert(data.species_of.end(), recipe.data->species_of.begin(), recipe.data->species_of.end());
  }
  data.count = points.size();
  recipe.box.lengths = {cell.lengths.x * copies.x, cell.lengths.y * copies.y, cell.lengths.z * copies.z};
  recipe.box.xy *= copies.y;
  recipe.box.xz *= copies.z;
  recipe.box.yz *= copies.z;
  recipe.points = std::make_shared<const std::vector<Vec3d>>(std::move(points));
  recipe.data = std::make_shared<const ParticleData>(std::move(data));
  return recipe;
}

}  // namespace cellglass
