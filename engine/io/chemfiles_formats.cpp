// GRO, PDB, LAMMPS data, DCD and XTC, through chemfiles, which gives every length in ångströms.
#include <chemfiles.hpp>

#include <format>
#include <mutex>

#include "engine/io/text_trajectory.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {
namespace {

/// Runs a chemfiles call, and turns what it would print or throw into our own messages.
template <class Call>
auto call_chemfiles(const std::string& place, std::vector<std::string>& warnings, Call call) {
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
    throw InputError(std::format("{}: {}", place, error.what()));
  }
}

void take_frame(const chemfiles::Frame& source, const std::string& format, Frame& frame) {
  frame.length_unit = format == "LAMMPS Data" ? "" : "Å";
  frame.points.reserve(source.size());
  for (const chemfiles::Vector3D& p : source.positions()) frame.points.push_back({p[0], p[1], p[2]});

  // The PDB's convention for a structure that is not a crystal is a cube of 1 Å.
  const chemfiles::UnitCell& cell = source.cell();
  const bool placeholder = format == "PDB" && cell.lengths() == chemfiles::Vector3D(1, 1, 1);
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

/// We find each frame's lines, and chemfiles reads those. Left to itself, it refuses a whole file for one bad frame.
class ChemfilesText : public TextTrajectory {
 protected:
  ChemfilesText(const Path& path, std::string format) : TextTrajectory(path), format_(std::move(format)) {}

  /// Passes the lines of the next frame to keep(). False at the end of the file.
  virtual bool gather() = 0;

  void keep(std::string_view line) {
    if (frame_ != nullptr) text_.append(line) += '\n';
  }
  void warn(const char* warning) {
    if (frame_ != nullptr) frame_->warnings.emplace_back(warning);
  }

 private:
  bool read_next(Frame* frame) final {
    const std::size_t first_line = lines().place().line + 1;
    frame_ = frame;
    text_.clear();
    if (!gather()) return false;
    if (frame == nullptr) return true;
    const std::string text = std::move(text_);
    const std::string place = std::format("{}, lines {} to {}", path().string(), first_line, lines().place().line);
    call_chemfiles(place, frame->warnings, [&] {
      take_frame(chemfiles::Trajectory::memory_reader(text.data(), text.size(), format_).read(), format_, *frame);
    });
    return true;
  }

  std::string format_;
  std::string text_;
  Frame* frame_ = nullptr;  ///< null while a frame is being skipped
};

class Gro final : public ChemfilesText {
 public:
  explicit Gro(const Path& path) : ChemfilesText(path, "GRO") {}

 private:
  bool gather() override {
    if (lines().peek_filled().empty()) return false;
    keep(lines().expect("the title"));
    const std::size_t count = lines().particle_count(lines().expect("the number of particles"));
    keep(std::to_string(count));
    for (std::size_t i = 0; i < count; ++i) keep(lines().expect("the last of its particles"));
    const std::string_view box = lines().expect("the box");
    std::vector<std::string_view> numbers;
    split_words(box, numbers);
    // chemfiles would take any other line for open space.
    if (numbers.size() != 3 && numbers.size() != 9) {
      lines().fail(std::format("after {} particles should come a box of 3 or 9 numbers, not '{:.40}'", count, box));
    }
    keep(box);
    return true;
  }
};

class Pdb final : public ChemfilesText {
 public:
  explicit Pdb(const Path& path) : ChemfilesText(path, "PDB") {}

 private:
  bool gather() override {
    const bool is_first = lines().place().offset == 0;
    if (!is_first && !first_cell_.empty()) keep(first_cell_);
    bool has_atoms = false;
    bool in_model = false;
    while (const auto line = lines().next()) {
      const bool is_atom = line->starts_with("ATOM") || line->starts_with("HETATM");
      if (is_atom || line->starts_with("CRYST1")) keep(*line);
      if (is_first && line->starts_with("CRYST1")) first_cell_ = *line;
      if (line->starts_with("MODEL") && has_atoms) lines().fail("a MODEL starts before the last one has ended");
      if (line->starts_with("END") && has_atoms) {
        keep("END");
        return true;
      }
      in_model = (in_model || line->starts_with("MODEL")) && !line->starts_with("END");
      has_atoms |= is_atom;
    }
    if (in_model) lines().fail("the file ends before ENDMDL");
    if (is_first && !has_atoms) lines().fail("it has no ATOM or HETATM records");
    if (has_atoms) warn("there is no END record, so the file may be cut short");
    keep("END");
    return has_atoms;
  }

  std::string first_cell_;  ///< it holds for every model that states none
};

class LammpsData final : public ChemfilesText {
 public:
  explicit LammpsData(const Path& path) : ChemfilesText(path, "LAMMPS Data") {}

 private:
  bool gather() override {
    if (lines().place().offset != 0) return false;
    std::vector<std::string_view> words;
    std::size_t count = 0;
    while (const auto line = lines().next()) {
      split_words(line->substr(0, line->find('#')), words);
      if (lines().place().line > 1 && words.size() == 2 && words[1] == "atoms")
        count = lines().particle_count(words[0]);
      keep(*line);
    }
    // chemfiles makes room for the atoms before it looks for them.
    if (count > lines().place().line) lines().fail(std::format("the file ends before the last of its {} atoms", count));
    return lines().place().offset != 0;
  }
};

/// The number of atoms that a DCD or XTC header states, or 0 if it is too short to say.
std::uint64_t stated_atoms(std::string_view start, bool is_dcd) {
  const bool big_endian = start.starts_with('\0');
  const auto integer = [&](std::size_t at, std::size_t width) {
    std::uint64_t value = 0;
    for (std::size_t k = 0; k < width && at < start.size() && width <= start.size() - at; ++k) {
      value = value << 8 | static_cast<std::uint8_t>(start[at + (big_endian ? k : width - 1 - k)]);
    }
    return value;
  };
  if (!is_dcd) return integer(4, 4);
  // Each record stands between two copies of its length. The first holds 84 bytes, and the second the title.
  const std::size_t marker = start.find("CORD") == 8 ? 8 : 4;
  return integer(5 * marker + 84 + integer(2 * marker + 84, marker), 4);
}

class ChemfilesBinary final : public Trajectory {
 public:
  ChemfilesBinary(const Path& path, std::string format) : Trajectory(path), format_(std::move(format)) {}

 private:
  /// chemfiles may scan the whole file as it opens it, so that waits until now.
  std::size_t count_frames(const Progress& progress) override {
    if (progress) progress(0, "reading " + path().filename().string());
    if (!file_) {
      check_start();
      file_ = call_chemfiles(path().string(), warnings_,
                             [&] { return chemfiles::Trajectory(path().string(), 'r', format_); });
    }
    return file_->nsteps();
  }

  /// chemfiles makes room for as many atoms as the header states. Even compressed, each takes over a byte.
  void check_start() const {
    const auto fail = [&](const std::string& problem) { throw InputError(path().string() + ": " + problem); };
    const std::string start = read_start(path(), 1 << 16);
    if (start.starts_with("\x1F\x8B")) fail(std::format("a gzipped {} file cannot be read; unpack it", format_));
    const bool is_dcd = format_ == "DCD";
    if (is_dcd ? start.find("CORD") > 8 : !start.starts_with(std::string_view("\0\0\7", 3))) {
      fail(std::format("it does not start as {} files do", format_));
    }
    const std::uint64_t atoms = stated_atoms(start, is_dcd);
    if (atoms * (is_dcd ? 12 : 1) > file_size(path())) fail(std::format("the file ends before its {} atoms", atoms));
    if (atoms > most_particles) fail("there are more particles than the limit of " + with_commas(most_particles));
  }

  std::optional<Frame> try_read(std::size_t index, const Progress& progress) override {
    if (index >= count_frames(progress)) return std::nullopt;
    Frame frame{.warnings = warnings_};
    call_chemfiles(std::format("{}, frame {}", path().string(), index), frame.warnings,
                   [&] { take_frame(file_->read_step(index), format_, frame); });
    return frame;
  }

  std::string format_;
  std::vector<std::string> warnings_;
  std::optional<chemfiles::Trajectory> file_;
};

}  // namespace

std::unique_ptr<Trajectory> open_gro(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Gro>(path);
}
std::unique_ptr<Trajectory> open_pdb(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Pdb>(path);
}
std::unique_ptr<Trajectory> open_lammps_data(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<LammpsData>(path);
}
std::unique_ptr<Trajectory> open_dcd(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<ChemfilesBinary>(path, "DCD");
}
std::unique_ptr<Trajectory> open_xtc(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<ChemfilesBinary>(path, "XTC");
}

}  // namespace cellglass
