#include "engine/io/export.hpp"

#include <algorithm>
#include <bit>
#include <format>

#include "engine/core/elements.hpp"
#include "engine/io/column_names.hpp"
#include "engine/io/delimited_rows.hpp"
#include "engine/io/npy_header.hpp"
#include "engine/io/outputs.hpp"

namespace cellglass {
namespace {

using ExportedColumns = std::vector<ExportedFrame::Column>;

auto column_called(ExportedColumns& columns, std::string_view name) {
  return std::ranges::find(columns, name, &ExportedFrame::Column::name);
}

std::string csv_heading(const std::string& name, int components, int c) {
  if (components == 1) return name;
  if (name == "velocity") return {'v', "xyz"[c]};
  if (name == "colour" && components == 3) return std::array{"red", "green", "blue"}[c];
  return components <= 3 ? name + '_' + "xyz"[c] : std::format("{}_{}", name, c + 1);
}

/// OVITO takes `velo` for the velocity. ASE takes only `momenta`, which it divides by `masses` or else by the element's
/// mass, which for X is 1.
void add_momenta(const ExportedFrame& frame, ExportedColumns& columns) {
  const auto velocity = column_called(columns, "velocity");
  if (velocity == columns.end()) return;
  velocity->name = "velo";
  if (column_called(columns, "momenta") != columns.end()) return;
  ExportedFrame::Column momenta = *velocity;
  momenta.name = "momenta";
  const bool has_masses = column_called(columns, "masses") != columns.end();
  if (has_masses || frame.data->has_elements()) {
    const std::vector<double> masses = masses_in(*frame.data);
    momenta.scalar = ScalarType::f64;
    for (std::size_t k = 0; k < momenta.values.size(); ++k) momenta.values[k] *= masses[k / 3];
    if (!has_masses) columns.push_back({"masses", ScalarType::f64, 1, masses});
  }
  columns.insert(frame.velocities.empty() ? columns.end() : columns.begin() + 2, std::move(momenta));
}

/// ASE refuses a species that is no element. Those are written as X, and named in a column of their own.
struct XyzSpecies {
  std::vector<std::string> symbols;
  std::string property;  ///< empty if the symbols say it all

  XyzSpecies(const ParticleData& data, bool type_is_free) {
    for (const std::string& name : data.species) {
      const Element* element = data.has_elements() ? element_named(name) : nullptr;
      symbols.emplace_back(element != nullptr ? element->symbol : "X");
    }
    if (symbols == data.species) return;
    const bool are_numbers = std::ranges::all_of(data.species, holds_digits);
    property = data.has_elements() || !type_is_free ? ":species_name:S:1" : are_numbers ? ":type:I:1" : ":type:S:1";
  }
};

std::string xyz_properties(const ExportedColumns& columns) {
  std::string text;
  for (const auto& column : columns) {
    const bool fits =
        is_integer(column.scalar) && std::ranges::all_of(column.values, [](double v) { return std::abs(v) < 0x1p31; });
    text += std::format(":{}:{}:{}", column.name, fits ? 'I' : 'R', column.components);
  }
  return text;
}

const std::vector<Vec3d>& points_to_write(const ExportedFrame& frame) {
  return frame.is_as_read && !frame.data->unturned.empty() ? frame.data->unturned : frame.points;
}

void append_column(auto out, char gap, const ExportedFrame::Column& column, std::size_t id) {
  for (const double value : std::span(column.values).subspan(id * column.components, column.components)) {
    if (column.scalar == ScalarType::f32) {
      std::format_to(out, "{}{}", gap, static_cast<float>(value));
    } else {
      is_integer(column.scalar) ? std::format_to(out, "{}{:.0f}", gap, value) : std::format_to(out, "{}{}", gap, value);
    }
  }
}

std::string xyz_header(const ExportedFrame& frame, const std::string& properties) {
  const Box& box = frame.box;
  FileCell cell{{box.along_edges({1, 0, 0}), box.along_edges({0, 1, 0}), box.along_edges({0, 0, 1})}, box.origin};
  if (frame.is_as_read && frame.data->cell) cell = *frame.data->cell;
  const auto spaced = [](Vec3d v) { return std::format("{} {} {}", v.x + 0, v.y + 0, v.z + 0); };
  const auto flag = [&](int axis) { return box.is_periodic(axis) ? 'T' : 'F'; };
  return std::format(
      "{}\nLattice=\"{} {} {}\" Origin=\"{}\" pbc=\"{} {} {}\" Properties=species:S:1:pos:R:3{} Step={} "
      "Time={:.9g}{}\n",
      frame.points.size(), spaced(cell.edges[0]), spaced(cell.edges[1]), spaced(cell.edges[2]), spaced(cell.origin),
      flag(0), flag(1), flag(2), properties, frame.clock.step, frame.clock.time,
      box.dimensions == 2 ? " Dimensions=2" : "");
}

}  // namespace

void check_can_hold_particles(const Path& path) {
  const std::string extension = format_extension(path);
  if (extension != ".xyz" && extension != ".extxyz" && extension != ".csv" &&
      (extension != ".gsd" || is_gzip_name(path)))
    throw InputError(path.string() +
                     ": particles are exported as .xyz, .extxyz or .csv, with or without .gz, or as .gsd");
}

void check_can_hold_pairs(const Path& path) {
  if (const std::string extension = format_extension(path); extension != ".csv" && extension != ".npy" &&
                                                            (extension != ".npz" || is_gzip_name(path)) &&
                                                            is_known_format(extension))
    throw InputError(
        std::format("{}: pairs are written as .csv, .csv.gz, .npy or .npz, not as {}", path.string(), extension));
}

ParticleWriter::ParticleWriter(const Path& path, Overwrite overwrite) : ParticleWriter(ByteWriter(path, overwrite)) {}

ParticleWriter::ParticleWriter(ByteWriter file) : file_(std::move(file)) {
  if (!path().empty()) check_can_hold_particles(path());
  if (format_extension(path()) == ".gsd") gsd_.emplace();
}

void ParticleWriter::add(const ExportedFrame& frame, const Progress& progress) {
  if (gsd_) {
    if (progress) progress(0, "writing");
    gsd_->add(file_, frame);
  } else {
    format_extension(path()) == ".csv" ? add_csv(frame, progress) : add_xyz(frame, progress);
  }
  ++frames_;
}

void ParticleWriter::commit() {
  if (gsd_) gsd_->finish(file_);
  file_.commit();
}

void ParticleWriter::add_xyz(const ExportedFrame& frame, const Progress& progress) {
  const ParticleData& data = *frame.data;
  ExportedColumns columns = frame.all_columns();
  add_momenta(frame, columns);
  const XyzSpecies species(data, column_called(columns, "type") == columns.end());
  const std::vector<Vec3d>& points = points_to_write(frame);
  file_.write(xyz_header(frame, xyz_properties(columns) + species.property));
  write_rows(file_, points.size(), progress, [&](auto out, std::size_t id) {
    const std::string_view symbol = data.species.empty() ? std::string_view("X") : species.symbols[data.species_of[id]];
    std::format_to(out, "{} {} {} {}", symbol, points[id].x, points[id].y, points[id].z);
    for (const ExportedFrame::Column& column : columns) append_column(out, ' ', column, id);
    if (!species.property.empty()) std::format_to(out, " {}", data.species[data.species_of[id]]);
    *out = '\n';
  });
}

/// A table has one header, so a later frame leaves empty any column that it lacks, and may not add one.
void ParticleWriter::add_csv(const ExportedFrame& frame, const Progress& progress) {
  const ParticleData& data = *frame.data;
  ExportedColumns columns = frame.all_columns();
  const DataColumn* ids = data.find("id");
  if (ids != nullptr) columns.erase(column_called(columns, "id"));
  if (frames_ == 0) {
    std::string header = "frame,id,x,y,z";
    for (const auto& [name, scalar, components, values] : columns) {
      csv_columns_.emplace_back(name, components);
      for (int c = 0; c < components; ++c) header += ',' + csv_heading(name, components, c);
    }
    csv_has_species_ = !data.species.empty();
    file_.write(header + (csv_has_species_ ? ",species\n" : "\n"));
  }
  std::vector<const ExportedFrame::Column*> ordered(csv_columns_.size());
  for (const ExportedFrame::Column& column : columns) {
    const auto found = std::ranges::find(csv_columns_, std::pair(column.name, column.components));
    if (found == csv_columns_.end())
      throw Error(std::format("{}: frame {} has a new column, '{}'; export it as .xyz or .gsd", path().string(),
                              frames_, column.name));
    ordered[found - csv_columns_.begin()] = &column;
  }
  const std::vector<Vec3d>& points = points_to_write(frame);
  write_rows(file_, points.size(), progress, [&](auto out, std::size_t id) {
    const double label = ids != nullptr ? ids->at(id) : static_cast<double>(id);
    std::format_to(out, "{},{:.17g},{},{},{}", frames_, label, points[id].x, points[id].y, points[id].z);
    for (std::size_t k = 0; k < ordered.size(); ++k) {
      if (ordered[k] != nullptr) append_column(out, ',', *ordered[k], id);
      if (ordered[k] == nullptr) std::fill_n(out, csv_columns_[k].second, ',');
    }
    if (csv_has_species_) std::format_to(out, ",{}", data.species.empty() ? "" : data.species[data.species_of[id]]);
    *out = '\n';
  });
}

void write_pairs(ByteWriter file, std::span<const Pair> pairs, const Progress& progress) {
  check_can_hold_pairs(file.path());
  if (format_extension(file.path()) == ".npz")
    throw InputError("an .npz holds shifts and distances too; use write_pair_table");
  const bool is_npy = format_extension(file.path()) == ".npy";
  static_assert(sizeof(Pair) == 8);
  file.write(is_npy ? npy_header("u4", std::array{pairs.size(), std::size_t{2}}) : "i,j\n");
  write_rows(file, pairs.size(), progress, [&](auto out, std::size_t k) {
    is_npy ? std::ranges::copy(std::bit_cast<std::array<char, sizeof(Pair)>>(pairs[k]), out).out
           : std::format_to(out, "{},{}\n", pairs[k][0], pairs[k][1]);
  });
  file.commit();
}

void write_pairs(const Path& path, std::span<const Pair> pairs, Overwrite overwrite, const Progress& progress) {
  write_pairs(ByteWriter(path, overwrite), pairs, progress);
}

}  // namespace cellglass
