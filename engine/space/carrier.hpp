// Copies one particle, with everything that it carries, from one set of arrays to the other.
#pragma once

#include <array>
#include <tuple>

#include "engine/space/position.hpp"

namespace cellglass {

struct Carrier {
  static constexpr int most_columns = 5;

  /// An attribute other than the position.
  struct Column {
    std::byte* to;
    const std::byte* from;
    Index width;
  };

  Position* to;
  const Position* from;
  Column columns[most_columns];
  int column_count;

  /// `position` is the source's, which the caller usually has in hand.
  CELLGLASS_HD void copy(Index place, Index source, const Position& position) const {
    to[place] = position;
    copy_attributes(place, source);
  }

  CELLGLASS_HD void copy_attributes(Index place, Index source) const {
    for (int c = 0; c < column_count; ++c) {
      if (columns[c].width == sizeof(Wide)) {
        copy<Wide>(columns[c], 1, place, source);
      } else {
        copy<Narrow>(columns[c], columns[c].width / sizeof(Narrow), place, source);
      }
    }
  }

  using Arrays = std::tuple<const Position*, std::array<const std::byte*, most_columns>>;
  Arrays sources() const { return arrays_of(from, &Column::from); }
  Arrays targets() const { return arrays_of(to, &Column::to); }

  /// Read and written, for one particle.
  std::size_t bytes() const {
    std::size_t width = sizeof(Position);
    for (int c = 0; c < column_count; ++c) width += columns[c].width;
    return 2 * width;
  }

 private:
  Arrays arrays_of(const Position* positions, auto side) const {
    Arrays arrays{positions, {}};
    for (int c = 0; c < column_count; ++c) std::get<1>(arrays)[c] = columns[c].*side;
    return arrays;
  }

  struct __attribute__((aligned(16), may_alias)) Wide {
    std::uint32_t words[4];
  };
  struct __attribute__((may_alias)) Narrow {
    std::uint32_t word;
  };

  template <class Unit>
  CELLGLASS_HD static void copy(const Column& column, std::size_t units, Index place, Index source) {
    for (std::size_t k = 0; k < units; ++k) {
      reinterpret_cast<Unit*>(column.to)[place * units + k] =
          reinterpret_cast<const Unit*>(column.from)[source * units + k];
    }
  }
};

}  // namespace cellglass
