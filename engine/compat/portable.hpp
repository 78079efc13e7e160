// Deprecated names of engine/core/portable.hpp, which includes this at its end.
#pragma once

#include "engine/core/portable.hpp"

namespace cellglass {

template <class T>
using Run [[deprecated("use StridedSpan")]] = StridedSpan<T>;

template <class T>
[[deprecated("use min")]] CELLGLASS_HD constexpr T lesser(T a, T b) {
  return cellglass::min(a, b);
}
template <class T>
[[deprecated("use max")]] CELLGLASS_HD constexpr T greater(T a, T b) {
  return cellglass::max(a, b);
}

}  // namespace cellglass
