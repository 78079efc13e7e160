// GRO, PDB, LAMMPS data, DCD and XTC, through chemfiles, which gives every length in ångströms.
#include <chemfiles.hpp>

#include <format>
#include <mutex>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/line_reader.hpp"
#include "engine/io/trajectory.hpp"

namespace cellglass {
namespace {

/// Runs a chemfiles call, and turns what it would print or throw into our own messages.
template <class Call>
auto call_chemfiles(const Path& path, std::vector<std::string>& warnings, Call call) {
  // chemfiles has one warning callback for the whole process.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const std::unique_ptr<std::mutex, void (*)(std::mutex*)> silence_afterwards(
      &one_at_a_time, [](std::mutex*) { chemfiles::set_warning_callback([](const std::string&) {}); });
  chemfiles::set_warning_callback([&](const std::string& warning) {
    if (warnings.size() < 3) warnings.push_back(warning);
  });
  try {
    return call();
  } catch (const std::exception& error) {
    throw InputError(std::format("{}: {}", path.string(), error.what()));
  }
}

class Chemfiles final : public Trajectory {
 public:
  Chemfiles(const Path& path, std::string format) : Trajectory(path), format_(std::move(format)) {}

 private:
  /// chemfiles scans the whole file as it opens it.
  std::size_t count_frames(const Progress& progress) override {
    if (progress) progress(0, "reading " + path().filename().string());
    if (file_) return file_->nsteps();
    const std::string start = read_start(path(), 3);
    const bool gzipped = start.starts_with("\x1F\x8B");
    text_.clear();
    if (start == "\xEF\xBB\xBF") {  // chemfiles would take the mark for part of the first record
      LineReader lines(path());
      while (const auto line = lines.next()) text_.append(*line) += '\n';
    }
    file_ = call_chemfiles(path(), warnings_, [&] {
      return text_.empty() ? chemfiles::Trajectory(path().string(), 'r', gzipped ? format_ + " / GZ" : format_)
                           : chemfiles::Trajectory::memory_reader(text_.data(), text_.size(), format_);
    });
    return file_->nsteps();
  }

  std::optional<Frame> try_read(std::size_t index, const Progress& progress) override {
    if (index >= count_frames(progress)) return std::nullopt;
    Frame frame{.length_unit = format_ == "LAMMPS Data" ? "" : "Å", .warnings = warnings_};
    call_chemfiles(path(), frame.warnings, [&] {
      const chemfiles::Frame source = file_->read_step(index);
      if (source.size() == 0 && format_ == "PDB") throw InputError("it has no ATOM or HETATM records");
      frame.points.reserve(source.size());
      for (const chemfiles::Vector3D& p : source.positions()) frame.points.push_back({p[0], p[1], p[2]});
      take_cell(source.cell(), frame);
    });
    return frame;
  }

  void take_cell(const chemfiles::UnitCell& cell, Frame& frame) const {
    // The PDB's convention for a structure that is not a crystal is a cube of 1 Å.
    const bool placeholder = format_ == "PDB" && cell.lengths() == chemfiles::Vector3D(1, 1, 1);
    if (cell.shape() == chemfiles::UnitCell::INFINITE || placeholder) return;
    const chemfiles::Matrix3D matrix = cell.matrix();
    Frame::Axes edges;
    std::array<bool, 3> periodic{};
    for (int axis = 0; axis < 3; ++axis) {
      edges[axis] = {matrix[0][axis], matrix[1][axis], matrix[2][axis]};
      periodic[axis] = edges[axis] != Vec3d{};
    }
    frame.set_cell(edges, {}, periodic);
  }

  std::string format_;
  std::string text_;
  std::vector<std::string> warnings_;
  std::optional<chemfiles::Trajectory> file_;
};

}  // namespace

std::unique_ptr<Trajectory> open_with_chemfiles(const Path& path, const std::string& format) {
  return std::make_unique<Chemfiles>(path, format);
}

}  // namespace cellglass
