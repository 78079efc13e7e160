// What the timings and the race remember between frames.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace cellglass {

struct RaceForm {
  float queries_per_build = 1;
  int sweep_over = 0;
};

/// Mean times, in microseconds, that later ones are compared with.
struct PinnedTimes {
  double step = 0;
  std::map<std::string, double> kernels;
};

struct ChartState {
  RaceForm race;
  std::optional<PinnedTimes> baseline;
};

}  // namespace cellglass
