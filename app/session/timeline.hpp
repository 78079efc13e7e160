// Single steps, launch by launch, picked out of the frames that are timed.
#pragma once

#include <string>
#include <vector>

#include "engine/device/stage.hpp"

namespace cellglass {

struct Timeline {
  struct Launch {
    std::string name;
    double start = 0, microseconds = 0;  ///< from the start of its lane
    double bytes = 0;
    std::string condition;  ///< completes "It runs if"; empty if it always does its work
    bool idled = false;
    bool copied_condition = false;  ///< in the gap before it
    LaunchShape shape;

    double end() const { return start + microseconds; }
  };

  struct Lane {
    std::vector<Launch> launches;
    bool has_gaps = false;  ///< every launch had a marker before it. If not, gaps count as the next launch's time

    double length() const { return launches.empty() ? 0 : launches.back().end(); }
    double in_gaps() const;
  };

  Lane usual;                   ///< a step in which every kernel with a condition idled
  Lane occasional;              ///< the latest step in which one did work
  Lane frame;                   ///< what ran after a frame's steps, for the picture and the panels
  double occasional_share = 0;  ///< of the recent steps

  bool empty() const { return usual.launches.empty() && occasional.launches.empty(); }
};

/// Keeps a timeline, which changes only in a frame that has a step with measured gaps.
class TimelineSampler {
 public:
  void add(std::span<const LaunchTime> launches, const Stages& step, double occasional_share);
  /// The step has changed. The old timeline stands until there is a new one.
  void restart();
  const Timeline& timeline() const { return shown_; }

 private:
  Timeline shown_, latest_;
  int samples_since_usual_ = 0;
  bool is_stale_ = false;
};

}  // namespace cellglass
