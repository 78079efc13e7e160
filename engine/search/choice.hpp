// What `auto` chooses. docs/performance.md has the races that the rules come from.
#pragma once

#include "engine/space/box.hpp"

namespace cellglass {

struct Circumstances {
  Box box;
  Index points = 0;
  double cutoff = 1;  ///< the least width of a cell
  bool on_gpu = false;
  bool is_asked_once = false;  ///< so that making the structure counts as much as building it
  bool wants_nearest = false;
  double radii_spread = 1;  ///< the largest radius over the mean
};

/// The name of a structure.
const char* choose_structure(const Circumstances& given);

}  // namespace cellglass
