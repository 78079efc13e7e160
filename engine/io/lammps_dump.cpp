// LAMMPS's text dumps, in the styles atom and custom.
#include <algorithm>

#include "engine/io/lammps_atoms.hpp"
#include "engine/io/text_trajectory.hpp"

namespace cellglass {
namespace {

class LammpsDump final : public TextTrajectory {
 public:
  explicit LammpsDump(const Path& path) : TextTrajectory(path) {}

 private:
  using Cell = LammpsCell;

  struct Column {
    std::size_t index = 0;
    bool scaled = false;
  };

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
    // Some programs copy the manual's "xx yy zz", which stands for the flags and says nothing.
    constexpr std::array others{"BOX", "BOUNDS", "xy", "xz", "yz", "abc", "origin", "xx", "yy", "zz"};
    std::erase_if(flags, [&](std::string_view word) { return std::ranges::count(others, word) > 0; });
    const auto is_flag = [](std::string_view word) { return word.find_first_not_of("pfsm") == std::string_view::npos; };
    if (!flags.empty() && (flags.size() != 3 || !std::ranges::all_of(flags, is_flag))) {
      lines().fail("BOX BOUNDS needs three boundary flags, such as pp pp fm, or none");
    }
    const std::size_t columns = general ? 4 : tilted ? 3 : 2;

    Cell cell;
    std::array<std::array<double, 4>, 3> rows{};
    std::vector<std::string_view> words;
    for (int axis = 0; axis < 3; ++axis) {
      cell.periodic[axis] = flags.empty() || flags[axis] == "pp" || flags[axis] == "p";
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

  /// The columns of x, y and perhaps z: all of one kind if the dump has such a set, or else each of the first kind.
  std::vector<Column> find_coordinates(const std::vector<std::string_view>& names, const Cell& cell) {
    const auto find = [&](std::initializer_list<std::string_view> suffixes) {
      std::vector<Column> columns;
      for (const char axis : {'x', 'y', 'z'}) {
        const auto place = [&](std::string_view suffix) {
          return std::ranges::find(names, axis + std::string(suffix));
        };
        const auto* suffix = std::ranges::find_if(suffixes, [&](auto s) { return place(s) != names.end(); });
        if (suffix == suffixes.end()) break;
        columns.push_back({static_cast<std::size_t>(place(*suffix) - names.begin()), suffix->starts_with('s')});
      }
      return columns;
    };
    for (const auto& columns :
         {find({""}), find({"u"}), find({"s"}), find({"su"}), find({"", "u"}), find({"s", "su"})}) {
      if (columns.size() == 3) return columns;
    }
    std::vector<Column> columns = find({"", "u", "s", "su"});
    if (columns.size() < 2) lines().fail("ATOMS has no coordinates: it needs x y z, xu yu zu, xs ys zs or xsu ysu zsu");
    const bool mixed = std::ranges::count(columns, columns[0].scaled, &Column::scaled) < std::ssize(columns);
    const auto [a, b, c] = cell.edges;
    if (mixed && (a != Vec3d{a.x, 0, 0} || b != Vec3d{0, b.y, 0} || c != Vec3d{0, 0, c.z})) {
      lines().fail("ATOMS mixes scaled coordinates with plain ones in a tilted box; dump x y z or xs ys zs");
    }
    return columns;
  }

  void read_atoms(std::string_view item, std::size_t count, const Cell& cell, Frame* frame) {
    std::vector<std::string_view> names;
    split_words(item.substr(5), names);
    const std::vector<Column> columns = find_coordinates(names, cell);
    const std::size_t id_column = std::ranges::find(names, "id") - names.begin();
    const std::size_t last = names.size() - 1;
    const bool uses_last = id_column == last || std::ranges::count(columns, last, &Column::index) > 0;

    LammpsAtoms atoms(lines());
    if (frame != nullptr) reserve(atoms, count);
    for (std::size_t k = 0; k < names.size(); ++k) {
      if (std::ranges::count(columns, k, &Column::index) == 0)
        atoms.columns().watch(k, names[k] == "q" ? "charge" : names[k]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const auto& words = particle_line(i, count, names.size());
      if (words[0] == "ITEM:") lines().fail(std::format("the frame ends after {} of its {} particles", i, count));
      if (frame == nullptr) continue;
      if (uses_last) atoms.check_whole(words[last]);
      Vec3d p;
      for (int axis = 0; axis < std::ssize(columns); ++axis) p[axis] = coordinate(words[columns[axis].index], i, axis);
      const Vec3d unscaled = cell.origin + cell.edges[0] * p.x + cell.edges[1] * p.y + cell.edges[2] * p.z;
      for (int axis = 0; axis < std::ssize(columns); ++axis) p[axis] = columns[axis].scaled ? unscaled[axis] : p[axis];
      atoms.add(id_column <= last ? lines().number(words[id_column], "the id") : 0, p, words);
    }
    if (frame == nullptr) return;
    check_nothing_is_left_over(count);
    atoms.fill(*frame, cell, columns.size() == 2);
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
