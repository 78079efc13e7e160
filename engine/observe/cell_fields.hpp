// Density, mean velocity and velocity covariance in each occupied cell of `sparse`, kept in a block map.
#pragma once

#include "engine/observe/summary.hpp"

namespace cellglass {

class CellFields {
 public:
  using Map = BlockMap<float, float[3], float[3][3]>;
  static constexpr int density = 0, velocity = 1, covariance = 2;

  /// Queues the fields of the present particles. The search's structure must be `sparse`.
  const Map& update(const Search& search);

  /// Queues a copy of the block that holds the lit cell, the selection or else the fullest cell, and draws the overlay
  /// if it is a field.
  void show(const Search& search, Overlay overlay, const Slice& slice, Summary* summary, const DrawBuffers& buffers);

 private:
  std::unique_ptr<Map> map_;
};

}  // namespace cellglass
