// LAMMPS's atom styles, which decide where a row of a data file's Atoms section has its coordinates.
#pragma once

#include <set>

#include "engine/io/lammps_atoms.hpp"

namespace cellglass {

struct AtomStyle {
  std::string_view name;
  /// A letter a column: i an integer, t an atom type, f a flag of 0 or 1, r any number, and xyz. A last + stands for
  /// any further columns. Three image flags may follow any style.
  std::string_view columns;

  std::size_t x_column() const { return columns.find('x'); }
  bool fits(std::size_t width) const;
  /// Of a column that is no coordinate, in a row of this width. It is empty for one that has no common meaning.
  std::string_view heading(std::size_t column, std::size_t width) const;
};

std::vector<std::string> atom_style_names();
/// The known style that `text` starts with, as in "full", "hybrid sphere bond" or "charge/kk"; empty if there is none.
std::string atom_style_in(std::string_view text);
/// The form of this style that has rows of `width` columns, or null.
const AtomStyle* find_atom_style(std::string_view name, std::size_t width);

/// Works out from the rows where their coordinates are, when nothing names the style. Most styles need not be told
/// apart, since they have their coordinates in the same columns as others of their width.
class AtomStyleFinder {
 public:
  /// `types` is the header's number of atom types.
  AtomStyleFinder(std::size_t width, double types, const LammpsCell& cell);

  /// The row has `width` words.
  void add(const std::vector<std::string_view>& row);
  /// Whether further rows could still change the answer.
  bool is_in_doubt() const;

  /// The column of x, counted from 0, if one reading of the rows is plainly the right one.
  std::optional<std::size_t> x_column() const;
  /// Those that have x there and fit the rows, the likeliest first.
  const std::vector<const AtomStyle*>& styles_with_x_in(std::size_t column) const;
  /// For a message: "columns 3 to 5 (hybrid) or 4 to 6 (charge, dpd)". Empty if no style fits.
  std::string choices() const;

 private:
  /// Three columns taken as coordinates, the styles that allow it, and what the atoms then look like.
  struct Reading {
    std::size_t x_column = 0;
    std::vector<const AtomStyle*> styles;
    std::size_t outside = 0;                  ///< atoms over 5% outside the box
    std::set<std::array<double, 3>> places;   ///< of the first atoms
    std::array<bool, 3> has_decimal_point{};  ///< in any row
    Vec3d low{HUGE_VAL, HUGE_VAL, HUGE_VAL};  ///< of the coordinates
    Vec3d high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

    /// Hybrid fits nearly any rows, and spin any of its width, so neither may win on looks alone.
    bool is_rare() const;
    bool agrees_on_type() const;
  };

  bool allows(const AtomStyle& style, const std::vector<std::string_view>& row) const;
  bool is_outside(Vec3d point) const;
  /// One bit for each way in which the reading's columns look unlike coordinates.
  unsigned doubts(const Reading& reading) const;

  double types_;
  LammpsCell cell_;
  std::vector<Reading> readings_;
  std::vector<double> values_;  ///< of the present row; NaN for a word that is no number
  std::size_t rows_ = 0;
};

}  // namespace cellglass
