// Deprecated names of engine/search/options.hpp, which includes this at its end.
#pragma once

#include "engine/search/options.hpp"

namespace cellglass {

using NamedArray [[deprecated("use ArrayInfo")]] = ArrayInfo;

[[deprecated("pass IndexedPoints")]] inline bool dense_grid_fits(const Particles& particles, double cell_width) {
  return dense_grid_fits(IndexedPoints::fixed(particles), cell_width);
}
[[deprecated("pass IndexedPoints")]] inline Grid dense_grid(const Particles& particles, double reach, double cell_size,
                                                            int parts = 1) {
  return dense_grid(IndexedPoints::fixed(particles), reach, cell_size, parts);
}

}  // namespace cellglass
