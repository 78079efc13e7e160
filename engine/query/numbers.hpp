// A caller's own array of points or radii, read where it lies.
#pragma once

#include "engine/device/buffer.hpp"

namespace cellglass {

/// A table of float32 or float64 in the device's memory. Points have 2 or 3 columns, and radii have one.
struct Numbers {
  const void* data = nullptr;
  bool is_double = false;
  std::size_t rows = 0;
  int columns = 0;                                         ///< none stands for no array at all
  std::ptrdiff_t row_stride = columns, column_stride = 1;  ///< in numbers, and of either sign

  template <std::floating_point Real>
  static Numbers of(const Real* data, std::size_t rows, int columns = 1) {
    return {data, std::is_same_v<Real, double>, rows, columns};
  }
  template <std::floating_point Real>
  static Numbers of(const Buffer<Real>& values, int columns = 1) {
    return of(values.data(), values.size() / columns, columns);
  }
  template <std::floating_point Real>
  static Numbers of(const Buffer<Vector3<Real>>& points, int dimensions = 3) {
    return {points.data(), std::is_same_v<Real, double>, points.size(), dimensions, 3};
  }

  CELLGLASS_HD bool is_given() const { return columns > 0; }

  CELLGLASS_HD double at(Index row, int column = 0) const {
    const std::ptrdiff_t place = row * row_stride + column * column_stride;
    return is_double ? static_cast<const double*>(data)[place] : static_cast<const float*>(data)[place];
  }
  CELLGLASS_HD double at_or_zero(Index row) const { return is_given() ? at(row) : 0; }
  CELLGLASS_HD Vec3d point(Index row) const { return {at(row, 0), at(row, 1), columns == 3 ? at(row, 2) : 0}; }
};

/// Queues a copy of every `stride`-th row, side by side in float64.
Buffer<double> copy_rows(Device& device, const Numbers& numbers, Index stride = 1);

}  // namespace cellglass
