#include "engine/io/export.hpp"

#include <format>

#include "engine/core/text.hpp"

namespace cellglass {
namespace {

template <class T>
std::vector<T> values_if_declared(const Particles& particles, std::string_view name) {
  return particles.find<T>(name) != nullptr ? particles.values_by_id<T>(name) : std::vector<T>();
}

bool names_a_csv(const Path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension != ".xyz" && extension != ".extxyz" && extension != ".csv")
    throw InputError(path.string() + ": particles are exported as .xyz, .extxyz or .csv");
  return extension == ".csv";
}

std::string xyz_header(const ExportedFrame& frame) {
  const Box& box = frame.box;
  const auto flag = [&](int axis) { return box.is_periodic(axis) ? 'T' : 'F'; };
  return std::format(
      "{}\nLattice=\"{} 0 0 {} {} 0 {} {} {}\" Origin=\"{} {} {}\" pbc=\"{} {} {}\" "
      "Properties=species:S:1:pos:R:3{}:neighbours:I:1 Step={} Time={:.9g}\n",
      frame.points.size(), box.lengths.x, box.xy, box.lengths.y, box.xz, box.yz, box.lengths.z, box.origin.x,
      box.origin.y, box.origin.z, flag(0), flag(1), flag(2), frame.velocities.empty() ? "" : ":velo:R:3",
      frame.clock.step, frame.clock.time);
}

/// Calls `append(text, k)` for each row, and writes the text in pieces.
void write_rows(AtomicFile& file, std::size_t rows, const Progress& progress, const auto& append) {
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

ParticleWriter::ParticleWriter(const Path& path, Overwrite overwrite)
    : path_(path), is_csv_(names_a_csv(path)), file_(path, overwrite) {}

void ParticleWriter::add(const ExportedFrame& frame, const Progress& progress) {
  const bool moves = !frame.velocities.empty();
  if (!is_csv_) file_.write(xyz_header(frame));
  if (is_csv_ && frames_ == 0) file_.write(std::format("frame,id,x,y,z{},neighbours\n", moves ? ",vx,vy,vz" : ""));
  const char gap = is_csv_ ? ',' : ' ';
  write_rows(file_, frame.points.size(), progress, [&](auto out, std::size_t id) {
    is_csv_ ? std::format_to(out, "{},{}", frames_, id) : std::format_to(out, "X");
    for (int axis = 0; axis < 3; ++axis) std::format_to(out, "{}{}", gap, frame.points[id][axis]);
    for (int axis = 0; moves && axis < 3; ++axis) std::format_to(out, "{}{}", gap, frame.velocities[id].vector[axis]);
    std::format_to(out, "{}{}\n", gap, frame.tallies[id].neighbours);
  });
  ++frames_;
}

void write_pairs(const Path& path, std::span<const Pair> pairs, Overwrite overwrite, const Progress& progress) {
  AtomicFile file(path, overwrite);
  file.write("i,j\n");
  write_rows(file, pairs.size(), progress,
             [&](auto out, std::size_t k) { std::format_to(out, "{},{}\n", pairs[k][0], pairs[k][1]); });
  file.commit();
}

}  // namespace cellglass
