// GROMACS's .trr: frames of positions, velocities and forces in nanometres, big-endian, in single or double precision.
#include <format>

#include "engine/core/errors.hpp"
#include "engine/io/binary_file.hpp"
#include "engine/io/column_collector.hpp"
#include "engine/io/unit_cell.hpp"

namespace cellglass {
namespace {

class Trr final : public Trajectory {
 public:
  explicit Trr(const Path& path) : Trajectory(path), file_(path) {}

 private:
  /// The sizes of a frame's parts, in bytes.
  struct Header {
    std::int64_t box, tensors, positions, velocities, forces;
    std::size_t atoms;
    NumberType real;
  };

  std::size_t count_frames(const Progress& progress) override {
    find(SIZE_MAX, progress);
    return starts_.size();
  }

  /// A frame of only velocities or forces is passed over. One that is damaged counts, as the last.
  void find(std::size_t frame, const Progress& progress) {
    file_.report_to(progress);
    try {
      while (starts_.size() <= frame && searched_ < file_.size()) {
        const Header header = read_header(searched_);
        file_.skip(
            static_cast<double>(header.box + header.tensors + header.positions + header.velocities + header.forces), 1);
        if (header.positions > 0) starts_.push_back(searched_);
        searched_ = file_.place();
      }
    } catch (const InputError&) {
      starts_.push_back(searched_);
      searched_ = file_.size();
    }
  }

  Header read_header(std::int64_t start) {
    if (start == 0) file_.start("TRR");
    file_.go_to(start);
    if (file_.take<std::int32_t>() != 1993) throw InputError("it does not start as TRR frames do");
    file_.skip(4, 1);
    file_.skip(std::ceil(file_.take<std::uint32_t>() / 4.0), 4);  // the name of the format
    std::array<std::int64_t, 13> fields;
    for (std::int64_t& field : fields) field = file_.take<std::int32_t>();
    Header header{fields[2], fields[3] + fields[4], fields[7], fields[8], fields[9], file_.atom_count(fields[10], 0)};
    const auto vectors = static_cast<std::int64_t>(3 * header.atoms);
    const std::int64_t largest = std::max({header.positions, header.velocities, header.forces});
    const std::int64_t real = header.box > 0 ? header.box / 9 : largest / std::max<std::int64_t>(vectors, 1);
    const auto fits = [&](std::int64_t size, std::int64_t numbers) { return size == 0 || size == numbers * real; };
    if ((real != 4 && real != 8) || !fits(header.box, 9) || !fits(fields[3], 9) || !fits(fields[4], 9) ||
        !fits(header.positions, vectors) || !fits(header.velocities, vectors) || !fits(header.forces, vectors))
      throw InputError("it is damaged: the sizes in its header do not agree");
    header.real = {'f', static_cast<std::size_t>(real)};
    file_.skip(2, header.real.bytes);  // the time, and λ
    return header;
  }

  std::optional<Frame> try_read(std::size_t index, const Progress& progress) override {
    find(index, progress);
    if (index >= starts_.size()) return std::nullopt;
    Frame frame;
    file_.naming(std::format(", frame {}", index), [&] { read_frame(read_header(starts_[index]), frame); });
    return frame;
  }

  void read_frame(const Header& header, Frame& frame) {
    constexpr double to_angstroms = 10;
    const auto triple = [&] {
      return Vec3d{file_.take_number(header.real), file_.take_number(header.real), file_.take_number(header.real)} *
             to_angstroms;
    };
    const Frame::Axes edges = header.box > 0 ? Frame::Axes{triple(), triple(), triple()} : Frame::Axes{};
    file_.skip(static_cast<double>(header.tensors), 1);
    if (header.positions == 0) throw InputError("the file ends too soon: it is cut short");
    frame.points.resize(file_.atom_count(static_cast<std::int64_t>(header.atoms), 96));
    std::ranges::generate(frame.points, triple);
    ColumnCollector columns;
    std::vector<double>& velocities = columns.add("velocity", 3);
    std::vector<double>& forces = columns.add("force", 3);
    while (header.velocities > 0 && velocities.size() < 3 * header.atoms)
      velocities.push_back(file_.take_number(header.real) * to_angstroms);
    while (header.forces > 0 && forces.size() < 3 * header.atoms)
      forces.push_back(file_.take_number(header.real) / to_angstroms);
    columns.finish(frame);
    set_molecular_cell(frame, edges);
  }

  BinaryFile file_;
  std::vector<std::int64_t> starts_;
  std::int64_t searched_ = 0;
};

}  // namespace

std::unique_ptr<Trajectory> open_trr(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Trr>(path);
}

}  // namespace cellglass
