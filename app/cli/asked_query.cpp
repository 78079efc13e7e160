#include "app/cli/asked_query.hpp"

#include <iostream>

#include "app/cli/output.hpp"
#include "engine/core/text.hpp"
#include "engine/io/trajectory.hpp"

namespace cellglass {
namespace {

Buffer<double> radii_from(Device& device, const ParticleData* data, const std::string& name, const std::string& file) {
  const DataColumn* column = data != nullptr ? data->find(name) : nullptr;
  if (column == nullptr || column->components != 1)
    throw InputError(concatenated("--radii: ", file, " has no column '", name, "' with one number for each particle"));
  std::vector<double> radii(data->count);
  for (std::size_t k = 0; k < radii.size(); ++k) radii[k] = column->at(k);
  return {device, "radii", radii};
}

/// A reader turns a cell so that its first edge lies along x. Two files are comparable only as they were written.
std::span<const Vec3d> as_written(std::span<const Vec3d> points, const ParticleData* data) {
  return data != nullptr && !data->unturned.empty() ? data->unturned : points;
}

}  // namespace

bool needs_query(const Arguments& arguments, const Box& box) {
  return arguments.names_a_query() || arguments.cutoff.value_or(0) > box.largest_cutoff() * (1 + 1e-9);
}

AskedQuery::AskedQuery(Device& device, const Arguments& arguments, const Box& box, std::span<const Vec3d> points,
                       const ParticleData* data)
    : points_(device, "points in float64", as_written(points, data)),
      query_{.points = Numbers::of(points_, box.dimensions),
             .lattice = Lattice(box),
             .within = {.cutoff = arguments.cutoff.value_or(0), .half = arguments.half},
             .nearest = arguments.nearest.value_or(0),
             .lists = arguments.lists || arguments.half} {
  if (data != nullptr && data->cell && !data->unturned.empty())
    query_.lattice = Lattice(data->cell->edges, {box.is_periodic(0), box.is_periodic(1), box.is_periodic(2)});
  if (!arguments.radii.empty()) {
    radii_ = radii_from(device, data, arguments.radii, arguments.subject);
    query_.radii = Numbers::of(radii_);
  }
  if (arguments.queries.empty()) return;

  const Frame frame = open_trajectory(arguments.queries, {})->read(0, ProgressLine().of("reading the queries"));
  for (const std::string& warning : frame.warnings)
    std::cerr << "warning: " << arguments.queries << ": " << warning << '\n';
  queries_ = {device, "points in float64", as_written(frame.points, &frame.data)};
  query_.within.queries = Numbers::of(queries_, frame.points.empty() ? box.dimensions : frame.box.dimensions);
  if (arguments.radii.empty() || frame.data.find(arguments.radii) == nullptr) return;
  query_radii_ = radii_from(device, &frame.data, arguments.radii, arguments.queries);
  query_.within.query_radii = Numbers::of(query_radii_);
}

}  // namespace cellglass
