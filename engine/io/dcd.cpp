// The .dcd of CHARMM, NAMD, OpenMM and LAMMPS: Fortran records, each between two copies of its length.
#include <format>

#include "engine/core/errors.hpp"
#include "engine/io/binary_file.hpp"
#include "engine/io/unit_cell.hpp"

namespace cellglass {
namespace {

class Dcd final : public Trajectory {
 public:
  explicit Dcd(const Path& path) : Trajectory(path), file_(path) {}

 private:
  /// The header's own count is often wrong in the file of a run that was stopped, so the file's size decides.
  std::size_t count_frames(const Progress& progress) override {
    file_.report_to(progress);
    if (first_frame_ == 0) file_.naming("", [&] { read_header(); });
    const std::int64_t later = file_.size() - frame_start(1);
    const std::int64_t each = frame_size(moving_count());
    return file_.size() == first_frame_ ? 0 : 1 + (std::max<std::int64_t>(later, 0) + each - 1) / each;
  }

  std::optional<Frame> try_read(std::size_t index, const Progress& progress) override {
    if (index >= count_frames(progress)) return std::nullopt;
    Frame frame;
    file_.naming(std::format(", frame {}", index), [&] {
      // Atoms that are fixed are in the first frame alone.
      if (index > 0 && has_fixed_) read_frame(0, frame.points);
      const Frame::Axes edges = read_frame(index, frame.points);
      set_molecular_cell(frame, edges);
    });
    return frame;
  }

  void read_header() {
    const std::string start = file_.start("DCD");
    marker_size_ = static_cast<std::int64_t>(start.find("CORD"));
    if (marker_size_ != 4 && marker_size_ != 8) throw InputError("it does not start as DCD files do");
    file_.set_order(start[0] == 0 ? std::endian::big : std::endian::little);
    file_.go_to(0);

    std::array<std::int32_t, 21> fields{};  // the first is "CORD"
    record(sizeof fields, [&] { std::ranges::generate(fields, [&] { return file_.take<std::int32_t>(); }); });
    charmm_version_ = fields[20];  // 0 for X-PLOR, which has neither of the next two
    has_cell_ = charmm_version_ != 0 && fields[11] != 0;
    has_fourth_axis_ = charmm_version_ != 0 && fields[12] == 1;

    const std::int64_t title = marker();
    if (title < 0 || title > file_.size()) throw InputError("the file ends inside its title");
    file_.go_to(file_.place() + title);
    expect_marker(title);
    record(4, [&] { atoms_ = file_.atom_count(file_.take<std::int32_t>(), 96); });
    read_moving_atoms(fields[9]);
    first_frame_ = file_.place();
  }

  void read_moving_atoms(std::int64_t fixed) {
    has_fixed_ = fixed != 0;
    moving_.clear();
    if (!has_fixed_) return;
    const auto atoms = static_cast<std::int64_t>(atoms_);
    if (fixed < 0 || fixed > atoms)
      throw InputError(std::format("it is damaged: {} of {} atoms are fixed", fixed, atoms));
    record(4 * (atoms - fixed), [&] {
      while (std::ssize(moving_) < atoms - fixed) {
        const std::int32_t atom = file_.take<std::int32_t>();
        if (atom < 1 || atom > atoms) throw InputError(std::format("it is damaged: there is no atom {} to move", atom));
        moving_.push_back(atom - 1);
      }
    });
  }

  /// Gives the cell's edges.
  Frame::Axes read_frame(std::size_t index, std::vector<Vec3d>& points) {
    file_.go_to(frame_start(index));
    const Frame::Axes edges = has_cell_ ? read_cell() : Frame::Axes{};
    const bool all = index == 0 || !has_fixed_;
    const std::size_t count = all ? atoms_ : moving_.size();
    points.reserve(atoms_);
    for (int axis = 0; axis < 3; ++axis) {
      record(static_cast<std::int64_t>(4 * count), [&] {
        for (std::size_t k = 0; k < count; ++k) {
          if (k == points.size()) points.emplace_back();
          points[all ? k : moving_[k]][axis] = file_.take<float>();
        }
      });
    }
    return edges;
  }

  Frame::Axes read_cell() {
    std::array<double, 6> c{};
    record(sizeof c, [&] { std::ranges::generate(c, [&] { return file_.take<double>(); }); });
    // CHARMM itself stores half of a symmetric matrix. The programs that store lengths and angles claim version 24.
    if (charmm_version_ > 25) return {{{c[0], c[1], c[3]}, {c[1], c[2], c[4]}, {c[3], c[4], c[5]}}};
    const Vec3d lengths{c[0], c[2], c[5]};
    const Vec3d angles{c[4], c[3], c[1]};
    const bool cosines = std::max({std::abs(angles.x), std::abs(angles.y), std::abs(angles.z)}) <= 1;
    return cosines ? edges_from_cosines(lengths, angles) : edges_from_degrees(lengths, angles);
  }

  std::int64_t marker() { return marker_size_ == 8 ? file_.take<std::int64_t>() : file_.take<std::int32_t>(); }

  void expect_marker(std::int64_t size) {
    if (const std::int64_t found = marker(); found != size) {
      throw InputError(std::format("it is damaged: a record of {} bytes is marked as one of {}", size, found));
    }
  }

  void record(std::int64_t size, const std::function<void()>& read) {
    expect_marker(size);
    read();
    expect_marker(size);
  }

  std::size_t moving_count() const { return has_fixed_ ? moving_.size() : atoms_; }

  std::int64_t frame_size(std::size_t atoms) const {
    const std::int64_t axis = 2 * marker_size_ + 4 * static_cast<std::int64_t>(atoms);
    return (has_cell_ ? 2 * marker_size_ + 48 : 0) + (has_fourth_axis_ ? 4 : 3) * axis;
  }

  std::int64_t frame_start(std::size_t index) const {
    if (index == 0) return first_frame_;
    return first_frame_ + frame_size(atoms_) + static_cast<std::int64_t>(index - 1) * frame_size(moving_count());
  }

  BinaryFile file_;
  std::int64_t marker_size_ = 4;
  std::int64_t first_frame_ = 0;  ///< 0 until the header has been read
  std::int32_t charmm_version_ = 0;
  bool has_cell_ = false, has_fourth_axis_ = false, has_fixed_ = false;
  std::size_t atoms_ = 0;
  std::vector<std::uint32_t> moving_;  ///< the atoms that are not fixed, if some are
};

}  // namespace

std::unique_ptr<Trajectory> open_dcd(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Dcd>(path);
}

}  // namespace cellglass
