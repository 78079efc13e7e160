#include "engine/io/export.hpp"

#include <algorithm>
#include <bit>
#include <format>

#include "engine/io/outputs.hpp"

namespace cellglass {
namespace {

template <class T>
std::vector<T> values_if_declared(const Particles& particles, std::string_view name) {
  return particles.find<T>(name) != nullptr ? particles.values_by_id<T>(name) : std::vector<T>();
}

// OVITO takes `velo` for the velocity. ASE takes only `momenta`, which it divides by the mass of species X, which is 1.
std::string xyz_header(const ExportedFrame& frame) {
  const Box& box = frame.box;
  const auto flag = [&](int axis) { return box.is_periodic(axis) ? 'T' : 'F'; };
  return std::format(
      "{}\nLattice=\"{} 0 0 {} {} 0 {} {} {}\" Origin=\"{} {} {}\" pbc=\"{} {} {}\" "
      "Properties=species:S:1:pos:R:3{}:neighbours:I:1{} Step={} Time={:.9g}\n",
      frame.points.size(), box.lengths.x, box.xy, box.lengths.y, box.xz, box.yz, box.lengths.z, box.origin.x,
      box.origin.y, box.origin.z, flag(0), flag(1), flag(2), frame.velocities.empty() ? "" : ":velo:R:3",
      frame.velocities.empty() ? "" : ":momenta:R:3", frame.clock.step, frame.clock.time);
}

/// Version 1.0 of NumPy's format. The header is padded so that the data starts at a multiple of 64 bytes.
std::string npy_header_for_pairs(std::size_t pairs) {
  static_assert(std::endian::native == std::endian::little && sizeof(Pair) == 8);
  constexpr char length = 128 - 10;
  const std::string fields = std::format("{{'descr': '<u4', 'fortran_order': False, 'shape': ({}, 2), }}", pairs);
  return "\x93NUMPY" + std::string{1, 0, length, 0} + std::format("{:{}}\n", fields, length - 1);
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
      velocities(values_if_declared<Packed>(particles, "velocity")),
      tallies(values_if_declared<Tally>(particles, "tally")) {}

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
  if (is_csv_ && frames_ == 0) file_.write(std::format("frame,id,x,y,z{},neighbours\n", moves ? ",vx,vy,vz" : ""));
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
    *out = '\n';
  });
  ++frames_;
}

void write_pairs(ByteWriter file, std::span<const Pair> pairs, const Progress& progress) {
  check_can_hold_pairs(file.path());
  const bool is_npy = format_extension(file.path()) == ".npy";
  file.write(is_npy ? npy_header_for_pairs(pairs.size()) : "i,j\n");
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
