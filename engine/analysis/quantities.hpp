// The numbers that each particle has, by name: what can be coloured or counted. They follow from the columns.
#pragma once

#include <string>

#include "engine/space/particles.hpp"

namespace cellglass {

/// One quantity, as kernels read it. It is NaN for one that the particles lack.
struct QuantityView {
  static constexpr int magnitude = -1;

  ColumnView column;
  int component = 0;
  bool is_coordinate = false;  ///< then `component` is an axis

  /// `offset` is the particle's, from the box's origin.
  CELLGLASS_HD float operator()(Index i, Vec3 offset) const {
    if (is_coordinate) return offset[component];
    if (!column) return NAN;
    return component == magnitude ? length(column.vector_at(i)) : column.at(i, component);
  }
};

struct QuantityInfo {
  std::string name;
  std::string unit;  ///< empty for x, y and z, which are in the scene's unit of length
  bool is_integer = false;
  QuantityView view;
};

/// A scalar column is one quantity. A vector such as force gives force, force-x, force-y and force-z, except that the
/// magnitude of velocity is called speed. Last come x, y and z, from the box's origin.
std::vector<QuantityInfo> quantities_of(const Particles& particles);
QuantityView quantity_named(const Particles& particles, std::string_view name);

}  // namespace cellglass
