// Deprecated: include engine/observe/summary.hpp.
#pragma once

#include "engine/analysis/drawing.hpp"
#include "engine/observe/snapshot.hpp"
#include "engine/observe/summary.hpp"

namespace cellglass {

struct Quantities {
  Quantity kinds[most_channels] = {};
  int count = 0;
};

[[deprecated("name the quantities")]] inline void sample_quantities(const Search& search, Quantities quantities,
                                                                    float* samples) {
  std::vector<std::string_view> names(quantities.count);
  std::transform(quantities.kinds, quantities.kinds + quantities.count, names.begin(), detail::name_of);
  sample_quantities(search, names, samples);
}

[[deprecated("pass a Request")]] inline void draw_spheres(const Search& search, ColourBy colour, Radii radii,
                                                          const DrawBuffers& buffers, bool next = false) {
  draw_spheres(search, Request{.colour = colour}, radii, buffers, next);
}

}  // namespace cellglass
