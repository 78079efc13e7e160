// LAMMPS's data files: the header's box, and the Atoms section.
#include <algorithm>

#include "engine/io/lammps_sections.hpp"
#include "engine/io/lammps_styles.hpp"
#include "engine/io/text_trajectory.hpp"

namespace cellglass {
namespace {

class LammpsData final : public TextTrajectory {
 public:
  LammpsData(const Path& path, std::string_view style) : TextTrajectory(path), chosen_style_(atom_style_in(style)) {
    if (!style.empty() && chosen_style_.empty())
      throw InputError(unknown_name("atom style", style, atom_style_names()));
  }

 private:
  /// Data files are often made with no last line break. Digits past these could not move an atom in single precision.
  static constexpr std::size_t enough_digits = 9;

  struct Header {
    std::optional<std::size_t> atoms;
    double types = HUGE_VAL;
    LammpsCell cell;
    bool has_bounds = false;   ///< xlo xhi, or a tilt
    bool has_vectors = false;  ///< avec and its like
    std::string style;         ///< from the comment after "Atoms"
  };

  bool read_next(Frame* frame) override {
    if (lines().place().offset != 0) return false;
    if (frame == nullptr) return lines().next().has_value();
    if (lines().peek_filled().empty() && !lines().next_filled()) return false;
    LammpsSections sections;
    const Header header = read_header(sections);
    const std::size_t count = *header.atoms;

    const LineReader::Place first_row = lines().place();
    const auto [width, style] = find_style(header, frame->warnings);
    const std::size_t x_column = style->x_column();
    lines().go_to(first_row);
    LammpsAtoms atoms(lines());
    reserve(atoms, count);
    for (std::size_t k = 0; k < width; ++k) {
      if (k < x_column || k >= x_column + 3) atoms.columns().watch(k, style->heading(k, width));
    }
    for (std::size_t i = 0; i < count; ++i) {
      read_row(i, count, width);
      if (x_column + 3 == width) atoms.check_whole(row_.back(), enough_digits);
      Vec3d point;
      for (int axis = 0; axis < 3; ++axis) point[axis] = coordinate(row_[x_column + axis], i, axis);
      atoms.add(lines().number(row_[0], "the id"), point, row_);
    }
    // LAMMPS passes over one spare row at the very end, and some of its examples keep an optional atom there.
    const bool has_more = next_row();
    if (has_more && starts_with_number()) {
      if (next_row()) lines().fail(std::format("the header has {} atoms, but more follow", count));
      frame->warnings.push_back(std::format("the header has {} atoms, so the row after them is left out", count));
    }
    for (bool is_row = has_more && !row_.empty(); is_row; is_row = next_row()) sections.add(row_, comment_);

    atoms.fill(*frame, header.cell);
    sections.apply(*frame);
    for (int axis = 0; axis < frame->box.dimensions; ++axis) {
      if (header.cell.periodic[axis]) continue;
      frame->warnings.push_back(
          std::format("the header gives the box no length in {}, so it is open there", "xyz"[axis]));
    }
    return true;
  }

  /// Splits the next line that holds more than a comment. False at the end of the file.
  bool next_row() {
    while (const auto line = lines().next()) {
      const std::size_t hash = line->find('#');
      comment_ = hash == std::string_view::npos ? "" : line->substr(hash + 1);
      split_words(line->substr(0, hash), row_);
      if (!row_.empty()) return true;
    }
    row_.clear();
    return false;
  }

  bool starts_with_number() const { return parse_number(row_[0]).has_value(); }

  /// Reads up to the line "Atoms".
  Header read_header(LammpsSections& sections) {
    Header header;
    for (;;) {
      if (!next_row()) {
        if (header.atoms == 0) lines().fail("it holds no atoms");
        lines().fail("the file ends with no Atoms section, so it is cut short or is not a LAMMPS data file");
      }
      const bool is_title = lines().place().line == 1;
      if (!is_title && row_.size() == 1 && lower_case(row_[0]) == "atoms") break;
      // The first line is free text, but a file that was typed by hand may start with its count.
      if (!is_title || (row_.size() == 2 && starts_with_number())) read_header_line(header);
      if (!is_title) sections.add(row_, comment_);
    }
    if (!header.atoms) lines().fail("the header has no line such as '500 atoms'");
    if (header.atoms == 0) lines().fail("it holds no atoms");
    if (header.has_bounds && header.has_vectors)
      lines().fail("the header has both bounds and edge vectors for its box");
    header.style = atom_style_in(comment_);
    // LAMMPS skips the next line, so it may hold headings. A row of numbers there is meant as an atom.
    const LineReader::Place after = lines().place();
    split_words(lines().next().value_or(""), row_);
    if (!row_.empty() && starts_with_number()) lines().go_to(after);
    return header;
  }

  void read_header_line(Header& header) {
    // A header line is its numbers, and then its keyword.
    const auto is = [&](std::size_t numbers, std::initializer_list<std::string_view> keyword) {
      const auto same = [](std::string_view word, std::string_view key) { return lower_case(word) == key; };
      if (row_.size() <= keyword.size() ||
          !std::equal(row_.end() - std::ssize(keyword), row_.end(), keyword.begin(), same))
        return false;
      if (row_.size() == numbers + keyword.size()) return true;
      if (!starts_with_number() || numbers == 1) return false;
      lines().fail(std::format("'{}' needs {} numbers before it", *keyword.begin(), numbers));
    };
    const auto number = [&](std::size_t k) { return lines().number(row_[k], "a number of the header"); };
    const auto triple = [&] { return Vec3d{number(0), number(1), number(2)}; };
    LammpsCell& cell = header.cell;

    if (is(1, {"atoms"})) header.atoms = lines().particle_count(row_[0]);
    if (is(1, {"atom", "types"})) header.types = number(0);
    if (is(3, {"abc", "origin"})) cell.origin = triple();
    if (is(3, {"xy", "xz", "yz"})) {
      cell.edges[1].x = number(0);
      cell.edges[2].x = number(1);
      cell.edges[2].y = number(2);
      header.has_bounds = true;
    }
    constexpr std::array lows{"xlo", "ylo", "zlo"};
    constexpr std::array highs{"xhi", "yhi", "zhi"};
    constexpr std::array vectors{"avec", "bvec", "cvec"};
    for (int axis = 0; axis < 3; ++axis) {
      if (is(2, {lows[axis], highs[axis]})) {
        if (number(1) < number(0)) lines().fail("the box's upper bound is below its lower one");
        cell.origin[axis] = number(0);
        cell.edges[axis][axis] = number(1) - number(0);
        cell.periodic[axis] = number(1) > number(0);
        header.has_bounds = true;
      } else if (is(3, {vectors[axis]})) {
        cell.edges[axis] = triple();
        cell.periodic[axis] = cell.edges[axis] != Vec3d{};
        header.has_vectors = true;
      } else {
        continue;
      }
      cell.stated = lines().place();
    }
  }

  /// Every row must have the same `width`. The first, which sets it, is read with a width of 0.
  void read_row(std::size_t index, std::size_t count, std::size_t width) {
    if (!next_row()) lines().fail(std::format("the file ends after {} of its {} atoms", index, count));
    if (row_.size() < 5 && !starts_with_number()) {
      lines().fail(std::format("the Atoms section ends after {} of its {} atoms", index, count));
    }
    if (width != 0 && row_.size() != width) {
      lines().fail(
          std::format("atom {} of {} has {} columns, but the first has {}", index + 1, count, row_.size(), width));
    }
  }

  /// The number of columns, and their style.
  std::pair<std::size_t, const AtomStyle*> find_style(const Header& header, std::vector<std::string>& warnings) {
    const std::size_t count = *header.atoms;
    read_row(0, count, 0);
    const std::size_t width = row_.size();
    // With no second row to compare, a cut could pass for a shorter style.
    if (count == 1 && lines().stops_after(row_.back())) lines().fail_as_cut(row_.back());
    if (const std::string name = chosen_style_.empty() ? header.style : chosen_style_; !name.empty()) {
      if (const AtomStyle* style = find_atom_style(name, width)) return {width, style};
      lines().fail(
          std::format("the atom style {} does not have {} columns; give the right one with --atom-style", name, width));
    }

    const LineReader::Place first_row = lines().place();
    AtomStyleFinder finder(width, header.types, header.cell);
    finder.add(row_);
    const bool third_is_real = width > 2 && row_[2].find('.') != std::string_view::npos;
    for (std::size_t i = 1; i < count && finder.is_in_doubt(); ++i) {
      read_row(i, count, width);
      finder.add(row_);
    }
    if (const auto column = finder.x_column())
      return {width, likeliest(finder.styles_with_x_in(*column), third_is_real, warnings)};
    if (finder.choices().empty()) {
      lines().fail(
          std::format("these {} columns fit no atom style; check the ids and types, or give --atom-style", width));
    }
    lines().go_to(first_row);
    lines().fail(std::format("the file names no atom style, and the coordinates could be {}; choose with --atom-style",
                             finder.choices()));
  }

  /// The type is the second column or the third, and is never written with a decimal point.
  static const AtomStyle* likeliest(const std::vector<const AtomStyle*>& styles, bool third_is_real,
                                    std::vector<std::string>& warnings) {
    const auto with_type_in = [&](std::size_t column) {
      return std::ranges::find_if(styles, [&](const AtomStyle* style) { return style->columns[column] == 't'; });
    };
    const auto second = with_type_in(1);
    const auto third = with_type_in(2);
    if (second == styles.end() || third == styles.end()) return styles.front();
    if (third_is_real) return *second;
    warnings.push_back(
        std::format("the atom style is taken to be {}, which decides the types; if it is {}, give --atom-style",
                    (*third)->name, (*second)->name));
    return *third;
  }

  std::string chosen_style_;
  std::vector<std::string_view> row_;
  std::string_view comment_;
};

}  // namespace

std::unique_ptr<Trajectory> open_lammps_data(const Path& path, const ReadOptions& options) {
  return std::make_unique<LammpsData>(path, options.atom_style);
}

}  // namespace cellglass
