// GROMACS's .gro: a title, a count, a line of fixed columns for each atom, and the box, all in nanometres.
#include "engine/core/elements.hpp"
#include "engine/io/text_trajectory.hpp"
#include "engine/io/unit_cell.hpp"

namespace cellglass {
namespace {

class Gro final : public TextTrajectory {
 public:
  explicit Gro(const Path& path) : TextTrajectory(path) {}

 private:
  static constexpr std::size_t names_width = 20;  ///< of the residue's and the atom's names and numbers

  bool read_next(Frame* frame) override {
    if (lines().peek_filled().empty()) return false;
    lines().expect("the title");
    const std::size_t count = lines().particle_count(lines().expect("the number of particles"));
    if (frame != nullptr) reserve(frame->points, count);
    std::size_t width = 0;
    ColumnCollector columns;
    columns.watch(0, "residue");
    columns.watch(1, "id");
    std::vector<double>& velocities = columns.add("velocity", 3);
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view line = lines().expect("the last of its particles");
      if (frame == nullptr) continue;
      if (i == 0) width = field_width(line);
      if (line.size() <= names_width + 2 * width) {
        lines().fail(std::format("the line of particle {} of {} ends before its z", i + 1, count));
      }
      Vec3d& point = frame->points.emplace_back();
      for (int axis = 0; axis < 3; ++axis) {
        point[axis] = in_angstroms(coordinate(trimmed(line.substr(names_width + axis * width, width)), i, axis));
      }
      columns.add_species(element_of_atom(trimmed(line.substr(10, 5)), trimmed(line.substr(5, 5))));
      columns.add_row(std::array{trimmed(line.substr(0, 5)), trimmed(line.substr(15, 5))});
      if (line.size() <= names_width + 5 * width || velocities.size() != 3 * i) continue;
      for (int axis = 3; axis < 6; ++axis)
        velocities.push_back(
            in_angstroms(parse_number(trimmed(line.substr(names_width + axis * width, width))).value_or(NAN)));
    }
    if (frame != nullptr) columns.finish(*frame);
    read_box(count, frame);
    return true;
  }

  /// It moves the decimal point, so that 0.123 gives the number that 1.23 would.
  static double in_angstroms(double nanometres) {
    const double whole = std::round(nanometres * 1e10);
    return std::abs(whole) < 1e15 && whole / 1e10 == nanometres ? whole / 1e9 : nanometres * 10;
  }

  /// A file may have any number of decimals, so a field is as wide as the distance between two decimal points.
  std::size_t field_width(std::string_view line) {
    const std::size_t first = line.find('.', names_width);
    const std::size_t second = first == std::string_view::npos ? first : line.find('.', first + 1);
    if (second == std::string_view::npos) {
      lines().fail("expected x, y and z, with decimal points, in fixed columns from the 21st on");
    }
    return second - first;
  }

  void read_box(std::size_t count, Frame* frame) {
    const std::string_view line = lines().expect("the box");
    std::vector<std::string_view> words;
    split_words(line, words);
    if (words.size() != 3 && words.size() != 9) {
      lines().fail(std::format("after {} particles should come a box of 3 or 9 numbers, not '{:.40}'", count, line));
    }
    if (frame == nullptr) return;
    if (lines().stops_after(line)) {
      const auto decimals = [](std::string_view word) { return word.size() - std::min(word.find('.'), word.size()); };
      const bool whole = decimals(words[0]) > 0 && decimals(words.back()) == decimals(words[0]);
      if (!whole) lines().fail_as_cut(words.back());
      if (words.size() == 3) frame->warnings.emplace_back("the box's line has no ending, so its tilt may be cut off");
    }

    // The diagonal comes first.
    constexpr std::array<std::pair<int, int>, 9> order{
        {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 0}, {1, 2}, {2, 0}, {2, 1}}};
    Frame::Axes edges{};
    for (std::size_t k = 0; k < words.size(); ++k) {
      edges[order[k].first][order[k].second] = in_angstroms(lines().number(words[k], "a part of the box"));
    }
    try {
      set_molecular_cell(*frame, edges);
    } catch (const InputError& error) {
      lines().fail(error.what());
    }
  }
};

}  // namespace

std::unique_ptr<Trajectory> open_gro(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Gro>(path);
}

}  // namespace cellglass
