#include "engine/io/exported_frame.hpp"

#include "engine/analysis/measures.hpp"
#include "engine/core/text.hpp"
#include "engine/io/column_collector.hpp"

namespace cellglass {
namespace {

std::vector<Packed> velocities_of(const Particles& particles) {
  if (particles.column("velocity").components != 3 || particles.column("velocity").ids != nullptr) return {};
  const std::vector<double> v = particles.column_by_id("velocity");
  const std::vector<double> masses =
      particles.column("mass") ? particles.column_by_id("mass") : std::vector<double>(particles.size(), 1);
  std::vector<Packed> packed(particles.size());
  for (std::size_t id = 0; id < packed.size(); ++id)
    packed[id] = {Vec3d{v[3 * id], v[3 * id + 1], v[3 * id + 2]}.as<float>(), static_cast<float>(masses[id])};
  return packed;
}

ExportedFrame::Column copy_of(const Particles& particles, const std::string& name) {
  const ColumnView view = particles.column(name);
  return {tidy_heading(name), view.scalar, view.components, particles.column_by_id(name)};
}

/// Numbered along x, then y, then z.
std::vector<double> cells_by_id(const Search& search) {
  const Particles& particles = search.particles();
  const Grid grid = search.grid();
  const Vec3d shape = grid.shape().as<double>();
  std::vector<double> cells(particles.size());
  for (const Position& position : download(particles.device(), particles.positions().current, particles.size()))
    cells[position.id] = dot(grid.cell_of(position).as<double>(), {1, shape.x, shape.x * shape.y});
  return cells;
}

}  // namespace

ExportedFrame::ExportedFrame(const Particles& particles, const Clock& now)
    : box(particles.box()),
      clock(now),
      points(particles.points()),
      velocities(velocities_of(particles)),
      tallies(particles.values_by_id<Tally>("tally")),
      data(particles.data() ? particles.data() : std::make_shared<const ParticleData>(particles.size())) {
  for (const Particles::Attribute& attribute : particles.attributes()) {
    for (const ColumnInfo& column : attribute.columns) {
      if (attribute.is_state() && column.name != std::string_view("velocity"))
        columns.push_back(copy_of(particles, column.name));
    }
  }
}

ExportedFrame::ExportedFrame(const Search& search, const Clock& now, const Recipe& recipe,
                             std::span<const std::string> measures, double bond_length)
    : ExportedFrame(search.particles(), now) {
  is_as_read = recipe.model == "still" && recipe.points;
  if (is_as_read) points = *recipe.points;
  if (search.describe().has_cells) columns.push_back({"cell", ScalarType::u64, 1, cells_by_id(search)});
  measure(search, measures, bond_length);
  for (const std::string& name : measure_names(search.particles())) {
    if (std::ranges::count(measures, name) > 0) columns.push_back(copy_of(search.particles(), name));
  }
}

std::vector<ExportedFrame::Column> ExportedFrame::all_columns() const {
  const auto of_file = [](const DataColumn& column, std::string heading) {
    return Column{std::move(heading), column.is_integer ? ScalarType::i32 : ScalarType::f64, column.components,
                  column.values};
  };
  std::vector<Column> all;
  const DataColumn* given_velocity = data->find("velocity");
  if (!velocities.empty()) {
    Column& velocity = all.emplace_back("velocity", ScalarType::f32, 3);
    for (const Packed& one : velocities)
      velocity.values.insert(velocity.values.end(), {one.vector.x, one.vector.y, one.vector.z});
  }
  Column& neighbours = all.emplace_back("neighbours", ScalarType::i32, 1);
  for (const Tally& tally : tallies) neighbours.values.push_back(tally.neighbours);
  all.insert(all.end(), columns.begin(), columns.end());
  if (velocities.empty() && given_velocity != nullptr) all.push_back(of_file(*given_velocity, "velocity"));

  std::set<std::string> taken{
      "x", "y", "z", "pos", "positions", "frame", "timestep", "species", "species_name", "velo", "velocity"};
  for (const Column& column : all) taken.insert(lower_case(column.name));
  for (const DataColumn& column : data->columns) {
    if (&column == given_velocity) continue;
    std::string heading =
        column.name == "id" || column.name == "masses" || column.name == "momenta" ? column.name : column.heading;
    while (!taken.insert(lower_case(heading)).second) heading.insert(0, "file_");
    all.push_back(of_file(column, heading));
  }
  return all;
}

}  // namespace cellglass
