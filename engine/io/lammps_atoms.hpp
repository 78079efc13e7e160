// What LAMMPS's dumps and data files share: atoms that come in any order, in a box that may hold a 2D run.
#pragma once

#include "engine/io/line_reader.hpp"
#include "engine/io/trajectory.hpp"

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

  void reserve(std::size_t count) { atoms_.reserve(count); }
  void add(double id, Vec3d point) { atoms_.emplace_back(id, point); }

  /// Takes the last word of each row. If the file stops straight after it, it is refused as cut short, unless it has
  /// as many decimals as the longest of ten or more rows above, or `enough_digits` in a column with no exponents.
  void check_whole(std::string_view word, std::size_t enough_digits = SIZE_MAX);

  /// Gives the frame its points, in order of id, and its box. It is 2D if `lacks_z`, or if the atoms share one z.
  void fill(Frame& frame, LammpsCell cell, bool lacks_z = false);

 private:
  using Atom = std::pair<double, Vec3d>;

  void sort_by_id();

  LineReader& lines_;
  std::vector<Atom> atoms_;
  std::size_t most_decimals_ = 0;  ///< of the last words so far, counting the point and any exponent
  bool has_exponents_ = false;
};

}  // namespace cellglass
