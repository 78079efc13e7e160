// Where a step's neighbour loops stand on a roofline.
#pragma once

#include <algorithm>

#include "app/session/snapshot.hpp"

namespace cellglass {

struct RooflinePoint {
  /// Three subtractions, three multiplications and two additions, whichever instructions did that work.
  static constexpr int operations_in_a_test = 8;

  std::string kernel;
  double operations;    ///< in its distance tests; those of the forces are left out
  double bytes;         ///< the least that it must read and write
  double microseconds;  ///< as measured; 0 if it has not been

  double intensity() const { return operations / bytes; }
  double gigaflops() const { return operations / microseconds / 1e3; }
};

inline std::vector<RooflinePoint> roofline_points(const SessionSnapshot& session) {
  std::vector<RooflinePoint> points;
  const auto tests = static_cast<double>(session.seen.summary.totals.candidates);
  for (const Stage& stage : session.stages) {
    if (stage.role != StageRole::interact || stage.label.bytes == 0 || tests == 0) continue;
    points.push_back({stage.label.name, RooflinePoint::operations_in_a_test * tests,
                      static_cast<double>(stage.label.bytes), session.timings.mean_of(stage.label.name)});
  }
  return points;
}

}  // namespace cellglass
