// What LAMMPS's dumps and data files share: atoms that come in any order, in a box that may hold a 2D run.
#pragma once

#include "engine/io/column_collector.hpp"
#include "engine/io/line_reader.hpp"

namespace cellglass {

struct LammpsCell {
  Frame::Axes edges{};
  Vec3d origin;
  std::array<bool, 3> periodic{};
  LineReader::Place stated;
};

class LammpsAtoms {
 public:
  explicit LammpsAtoms(LineReader& lines) : lines_(lines) {}

  void reserve(std::size_t count) { points_.reserve(count); }
  /// For the columns that are not coordinates.
  ColumnCollector& columns() { return columns_; }
  void add(double id, Vec3d point, std::span<const std::string_view> row) {
    ids_.push_back(id);
    points_.push_back(point);
    columns_.add_row(row);
  }

  /// Takes the last word of each row. If the file stops straight after it, it is refused as cut short, unless it has
  /// as many decimals as the longest of ten or more rows above, or `enough_digits` in a column with no exponents.
  void check_whole(std::string_view word, std::size_t enough_digits = SIZE_MAX);

  /// Gives the frame its points and columns, in order of id, and its box. It is 2D if `lacks_z`, or if the atoms share
  /// one z.
  void fill(Frame& frame, LammpsCell cell, bool lacks_z = false);

 private:
  void sort_by_id(Frame& frame);

  LineReader& lines_;
  std::vector<double> ids_;
  std::vector<Vec3d> points_;
  ColumnCollector columns_;
  std::size_t most_decimals_ = 0;  ///< of the last words so far, counting the point and any exponent
  bool has_exponents_ = false;
};

}  // namespace cellglass
