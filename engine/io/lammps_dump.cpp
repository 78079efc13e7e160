// LAMMPS's text dumps, in the styles atom and custom.
#include <algorithm>
#include <numeric>

#include "engine/io/text_trajectory.hpp"

namespace cellglass {
namespace {

class LammpsDump final : public TextTrajectory {
 public:
  explicit LammpsDump(const Path& path) : TextTrajectory(path) {}

 private:
  struct Cell {
    Frame::Axes edges{};
    Vec3d origin;
    std::array<bool, 3> periodic{};
    LineReader::Place stated;
  };

  using Atom = std::pair<double, Vec3d>;

  bool read_next(Frame* frame) override {
    std::optional<std::size_t> count;
    std::optional<Cell> cell;
    auto line = lines().next_filled();
    if (!line) return false;
    for (;; line = lines().next_filled()) {
      if (!line) lines().fail("the file ends before ITEM: ATOMS");
      if (!line->starts_with("ITEM:")) lines().fail(std::format("expected an ITEM: line, but found '{:.40}'", *line));
      const std::string item(trimmed(line->substr(5)));
      if (item.starts_with("ATOMS")) {
        if (!count || !cell) lines().fail("NUMBER OF ATOMS and BOX BOUNDS must come before ATOMS");
        read_atoms(item, *count, *cell, frame);
        return true;
      }
      if (item.starts_with("BOX BOUNDS")) {
        cell = read_cell(item);
      } else if (const std::string_view value = lines().expect("the value of " + item); item == "NUMBER OF ATOMS") {
        count = lines().particle_count(value);
      }
    }
  }

  Cell read_cell(std::string_view item) {
    std::vector<std::string_view> flags;
    split_words(item, flags);
    const bool tilted = std::ranges::count(flags, "xy") > 0;
    const bool general = std::ranges::count(flags, "abc") > 0;
    const bool has_flags = flags.size() >= (tilted ? 8 : general ? 7 : 5);
    const std::size_t columns = general ? 4 : tilted ? 3 : 2;

    Cell cell;
    std::array<std::array<double, 4>, 3> rows{};
    std::vector<std::string_view> words;
    for (int axis = 0; axis < 3; ++axis) {
      cell.periodic[axis] = !has_flags || flags[flags.size() - 3 + axis] == "pp";
      split_words(lines().expect("the box's bounds"), words);
      if (words.size() != columns) lines().fail(std::format("this line of the box needs {} numbers", columns));
      for (std::size_t k = 0; k < columns; ++k) rows[axis][k] = lines().number(words[k], "a bound of the box");
    }
    cell.stated = lines().place();

    const auto [x, y, z] = rows;
    if (general) {
      cell.edges = {{{x[0], x[1], x[2]}, {y[0], y[1], y[2]}, {z[0], z[1], z[2]}}};
      cell.origin = {x[3], y[3], z[3]};
      return cell;
    }
    // A tilted dump states the bounds of the whole leaning box, not its edges.
    const double xy = x[2];
    const double xz = y[2];
    const double yz = z[2];
    cell.origin = {x[0] - std::min({0.0, xy, xz, xy + xz}), y[0] - std::min(0.0, yz), z[0]};
    const Vec3d size = Vec3d{x[1] - std::max({0.0, xy, xz, xy + xz}), y[1] - std::max(0.0, yz), z[1]} - cell.origin;
    if (size.x < 0 || size.y < 0 || size.z < 0) lines().fail("the box's upper bound is below its lower one");
    cell.edges = {{{size.x, 0, 0}, {xy, size.y, 0}, {xz, yz, size.z}}};
    return cell;
  }

  void read_atoms(std::string_view item, std::size_t count, Cell cell, Frame* frame) {
    std::vector<std::string_view> names;
    split_words(item.substr(5), names);
    const auto column = [&](const std::string& name) { return std::ranges::find(names, name) - names.begin(); };
    const auto has = [&](const std::string& name) { return column(name) < std::ssize(names); };
    constexpr std::array<const char*, 4> suffixes{"", "u", "s", "su"};
    const auto* found =
        std::ranges::find_if(suffixes, [&](const std::string& s) { return has("x" + s) && has("y" + s); });
    if (found == suffixes.end())
      lines().fail("ATOMS has no coordinates: it needs x y z, xu yu zu, xs ys zs or xsu ysu zsu");
    const std::string suffix = *found;
    const int axes = has("z" + suffix) ? 3 : 2;
    if (axes == 2 && std::ranges::any_of(suffixes, [&](const std::string& s) { return has("z" + s); })) {
      lines().fail("ATOMS gives z in another style than x and y");
    }
    const std::array columns{column("x" + suffix), column("y" + suffix), column("z" + suffix)};
    const auto id_column = column("id");

    std::vector<Atom> atoms;
    if (frame != nullptr) reserve(atoms, count);
    for (std::size_t i = 0; i < count; ++i) {
      const auto& words = particle_line(i, count, names.size());
      if (words[0] == "ITEM:") lines().fail(std::format("the frame ends after {} of its {} particles", i, count));
      if (frame == nullptr) continue;
      Vec3d p;
      for (int axis = 0; axis < axes; ++axis) p[axis] = coordinate(words[columns[axis]], i, axis);
      if (suffix.starts_with('s')) p = cell.origin + cell.edges[0] * p.x + cell.edges[1] * p.y + cell.edges[2] * p.z;
      atoms.emplace_back(id_column < std::ssize(names) ? lines().number(words[id_column], "the id") : 0, p);
    }
    if (frame == nullptr) return;
    check_nothing_is_left_over(count);

    sort_by_id(atoms);
    frame->points.reserve(count);
    for (const auto& atom : atoms) frame->points.push_back(atom.second);
    // A 2D run is dumped as one plane in a thin box that claims to be periodic in z.
    const bool flat = axes == 2 || (count > 2 && frame->is_flat() && cell.edges[2].x == 0 && cell.edges[2].y == 0);
    if (flat) {
      cell.edges[2] = {};
      cell.periodic[2] = false;
    }
    set_cell(*frame, cell.edges, cell.origin, cell.periodic, cell.stated);
    if (flat) frame->box.dimensions = 2;
  }

  /// Processes write their atoms in any order, so ids are what keeps an atom the same from frame to frame.
  void sort_by_id(std::vector<Atom>& atoms) {
    std::size_t comparisons = 0;
    const auto before = [&](const Atom& a, const Atom& b) {
      if (++comparisons % (1 << 18) == 0) lines().bytes().report();
      return a.first < b.first;
    };
    if (!std::ranges::is_sorted(atoms, before)) std::ranges::stable_sort(atoms, before);
  }

  void check_nothing_is_left_over(std::size_t count) {
    // The next frame may be cut short in its first word.
    if (const std::string next = lines().peek_filled(); !std::string_view("ITEM").starts_with(next.substr(0, 4))) {
      lines().next_filled();
      lines().fail(std::format("NUMBER OF ATOMS is {}, but more follow", count));
    }
  }
};

}  // namespace

std::unique_ptr<Trajectory> open_lammps_dump(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<LammpsDump>(path);
}

}  // namespace cellglass
