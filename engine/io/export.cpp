#include "engine/io/export.hpp"

#include <algorithm>
#include <bit>
#include <format>

#include "engine/io/npy_header.hpp"
#include "engine/io/outputs.hpp"

namespace cellglass {
namespace {

std::vector<Packed> velocities_of(const Particles& particles) {
  if (particles.column("velocity").components != 3) return {};
  const std::vector<double> v = particles.column_by_id("velocity");
  const std::vector<double> masses =
      particles.column("mass") ? particles.column_by_id("mass") : std::vector<double>(particles.size(), 1);
  std::vector<Packed> packed(particles.size());
  for (std::size_t id = 0; id < packed.size(); ++id)
    packed[id] = {Vec3d{v[3 * id], v[3 * id + 1], v[3 * id + 2]}.as<float>(), static_cast<float>(masses[id])};
  return packed;
}

/// Any but letters and digits would upset a header.
std::string as_heading(std::string name) {
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

std::string xyz_properties(const ExportedFrame& frame) {
  std::string text = frame.velocities.empty() ? ":neighbours:I:1" : ":velo:R:3:neighbours:I:1:momenta:R:3";
  for (const auto& column : frame.columns)
    text += std::format(":{}:{}:{}", column.name, is_integer(column.scalar) ? 'I' : 'R', column.components);
  return text;
}

std::string csv_header(const ExportedFrame& frame) {
  std::string text = std::format("frame,id,x,y,z{},neighbours", frame.velocities.empty() ? "" : ",vx,vy,vz");
  for (const auto& column : frame.columns) {
    for (int c = 0; c < column.components; ++c)
      text += ',' + column.name + (column.components > 1 ? std::string{'_', "xyz"[c]} : "");
  }
  return text + '\n';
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

// OVITO takes `velo` for the velocity. ASE takes only `momenta`, which it divides by the mass of species X, which is 1.
std::string xyz_header(const ExportedFrame& frame) {
  const Box& box = frame.box;
  const auto flag = [&](int axis) { return box.is_periodic(axis) ? 'T' : 'F'; };
  return std::format(
      "{}\nLattice=\"{} 0 0 {} {} 0 {} {} {}\" Origin=\"{} {} {}\" pbc=\"{} {} {}\" "
      "Properties=species:S:1:pos:R:3{} Step={} Time={:.9g}\n",
      frame.points.size(), box.lengths.x, box.xy, box.lengths.y, box.xz, box.yz, box.lengths.z, box.origin.x,
      box.origin.y, box.origin.z, flag(0), flag(1), flag(2), xyz_properties(frame), frame.clock.step, frame.clock.time);
}

/// Calls `append(text, k)` for each row, and writes the text in pieces.
void write_rows(ByteWriter& file, std::size_t rows, const Progress& progress, const auto& append) {
  constexpr std::size_t rows_in_piece = 20'000;
  std::string text;
  for (std::size_t first = 0; first < rows; first += rows_in_piece) {
    if (progress) progress(static_cast<double>(first) / static_cast<double>(rows), "writing");
    text.clear();
    for (std::size_t k = first; k < std::min(rows, first + rows_in_piece); ++k) append(std::back_inserter(text), k);
    file.write(text);
  }
}

}  // namespace

ExportedFrame::ExportedFrame(const Particles& particles, const Clock& now)
    : box(particles.box()),
      clock(now),
      points(particles.points()),
      velocities(velocities_of(particles)),
      tallies(particles.values_by_id<Tally>("tally")) {
  for (const Particles::Attribute& attribute : particles.attributes()) {
    for (const ColumnInfo& column : attribute.columns) {
      if (attribute.kind == Particles::Kind::annotation || column.name == std::string_view("velocity")) continue;
      columns.push_back(
          {as_heading(column.name), column.scalar, column.components, particles.column_by_id(column.name)});
    }
  }
}

void check_can_hold_particles(const Path& path) {
  const std::string extension = format_extension(path);
  if (extension != ".xyz" && extension != ".extxyz" && extension != ".csv")
    throw InputError(path.string() + ": particles are exported as .xyz, .extxyz or .csv, with or without .gz");
}

void check_can_hold_pairs(const Path& path) {
  if (const std::string extension = format_extension(path);
      extension != ".csv" && extension != ".npy" && is_known_format(extension))
    throw InputError(
        std::format("{}: pairs are written as .csv, .csv.gz or .npy, not as {}", path.string(), extension));
}

ParticleWriter::ParticleWriter(const Path& path, Overwrite overwrite) : ParticleWriter(ByteWriter(path, overwrite)) {}

ParticleWriter::ParticleWriter(ByteWriter file) : file_(std::move(file)), is_csv_(format_extension(path()) == ".csv") {
  if (!path().empty()) check_can_hold_particles(path());
}

void ParticleWriter::add(const ExportedFrame& frame, const Progress& progress) {
  const bool moves = !frame.velocities.empty();
  if (!is_csv_) file_.write(xyz_header(frame));
  if (is_csv_ && frames_ == 0) file_.write(csv_header(frame));
  const char gap = is_csv_ ? ',' : ' ';
  write_rows(file_, frame.points.size(), progress, [&](auto out, std::size_t id) {
    is_csv_ ? std::format_to(out, "{},{}", frames_, id) : std::format_to(out, "X");
    for (int axis = 0; axis < 3; ++axis) std::format_to(out, "{}{}", gap, frame.points[id][axis]);
    const auto append_velocity = [&] {
      for (int axis = 0; axis < 3; ++axis) std::format_to(out, "{}{}", gap, frame.velocities[id].vector[axis]);
    };
    if (moves) append_velocity();
    std::format_to(out, "{}{}", gap, frame.tallies[id].neighbours);
    if (moves && !is_csv_) append_velocity();
    for (const ExportedFrame::Column& column : frame.columns) append_column(out, gap, column, id);
    *out = '\n';
  });
  ++frames_;
}

void write_pairs(ByteWriter file, std::span<const Pair> pairs, const Progress& progress) {
  check_can_hold_pairs(file.path());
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
