// Space-filling curves: 64-bit keys that put cells in one order, and the way back from a key to its cell.
#pragma once

#include "engine/space/grid.hpp"

namespace cellglass {

enum class CurveKind : std::uint8_t { row_major, morton, hilbert };

class Curve {
 public:
  Curve() = default;
  /// Morton and Hilbert curves fill the smallest cube, a power of two across, that holds `shape`.
  Curve(CurveKind kind, int dimensions, Cell shape) : kind_(kind), dimensions_(dimensions), shape_(shape) {
    while ((1 << levels_) < max(shape.x, max(shape.y, shape.z))) ++levels_;
  }

  CELLGLASS_HD CurveKind kind() const { return kind_; }

  /// Keys are below 2^bits().
  CELLGLASS_HD int bits() const {
    if (kind_ != CurveKind::row_major) return levels_ * dimensions_;
    int needed = 0;
    while (key_of(shape_ - Cell{1, 1, 1}) >> needed != 0) ++needed;
    return needed;
  }

  CELLGLASS_HD std::uint64_t key_of(Cell cell) const {
    if (kind_ == CurveKind::row_major) return (std::uint64_t{1} * cell.z * shape_.y + cell.y) * shape_.x + cell.x;
    std::uint64_t key = 0;
    Orientation orientation{dimensions_};
    for (int level = levels_ - 1; level >= 0; --level) {
      // A Morton digit is the corner itself: one bit from each axis, with x lowest.
      unsigned digit = (cell.x >> level & 1) | (cell.y >> level & 1) << 1 | (cell.z >> level & 1) << 2;
      if (kind_ == CurveKind::hilbert) {
        digit = orientation.digit_of(digit);
        orientation.descend(digit);
      }
      key = key << dimensions_ | digit;
    }
    return key;
  }

  CELLGLASS_HD Cell cell_of(std::uint64_t key) const {
    if (kind_ == CurveKind::row_major) {
      return Vector3<std::uint64_t>{key % shape_.x, key / shape_.x % shape_.y, key / shape_.x / shape_.y}.as<int>();
    }
    Cell cell;
    Orientation orientation{dimensions_};
    for (int level = levels_ - 1; level >= 0; --level) {
      const auto digit = static_cast<unsigned>(key >> (level * dimensions_)) & ((1U << dimensions_) - 1);
      const unsigned corner = kind_ == CurveKind::hilbert ? orientation.corner_of(digit) : digit;
      orientation.descend(digit);
      cell = cell * 2 + Vector3<unsigned>{corner & 1, corner >> 1 & 1, corner >> 2}.as<int>();
    }
    return cell;
  }

 private:
  /// A Hilbert curve visits the corners of a cube in Gray-code order, mirrored so that it starts where the last cube
  /// ended and turned so that it ends where the next starts. The method is Hamilton's (Compact Hilbert Indices, 2006).
  struct Orientation {
    int dimensions;
    unsigned entry = 0;
    int turn = 1;

    CELLGLASS_HD static unsigned gray(unsigned digit) { return digit ^ (digit >> 1); }

    CELLGLASS_HD unsigned rotated(unsigned corner, int left) const {
      return (corner << left | corner >> (dimensions - left)) & ((1U << dimensions) - 1);
    }

    CELLGLASS_HD unsigned corner_of(unsigned digit) const { return rotated(gray(digit), turn) ^ entry; }

    CELLGLASS_HD unsigned digit_of(unsigned corner) const {
      const unsigned code = rotated(corner ^ entry, dimensions - turn);
      return code ^ (code >> 1) ^ (code >> 2);
    }

    CELLGLASS_HD void descend(unsigned digit) {
      if (digit != 0) {
        entry ^= rotated(gray((digit - 1) & ~1U), turn);
        const unsigned odd = (digit - 1) | 1;
        turn += count_bits(odd ^ (odd + 1)) - 1;  // the trailing ones of `odd`
      }
      turn = (turn + 1) % dimensions;
    }
  };

  CurveKind kind_ = CurveKind::row_major;
  int dimensions_ = 3;
  int levels_ = 0;
  Cell shape_{1, 1, 1};
};

}  // namespace cellglass
