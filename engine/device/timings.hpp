// Times every launch with markers in the queue, and reads them once the device has passed them.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "engine/device/backend.hpp"

namespace cellglass {

struct Label {
  const char* name;       ///< plain prose, as the timing panel shows it; must outlive the device
  std::size_t bytes = 0;  ///< the least that the launch reads and writes, for its bandwidth; 0 if unknown
};

/// What all the launches with one label cost in one frame.
struct KernelTime {
  const char* name;
  double microseconds;
  double bytes;
  int launches;
};

class Timings {
 public:
  explicit Timings(Backend& backend) : backend_(backend) {}

  void enable(bool on) { enabled_ = on; }
  bool enabled() const { return enabled_; }

  /// A launch that `follows` straight on from the last starts at the marker that ended it, which halves the markers.
  void begin(Label label, bool follows);
  void end();

  /// Closes the frame, and returns the times of the one before it in order of first launch.
  /// It waits only if the device is more than a frame behind.
  std::span<const KernelTime> end_frame();

 private:
  struct Interval {
    Label label;
    std::size_t start;  ///< the next marker ends it
  };
  struct Frame {
    std::vector<std::unique_ptr<Marker>> markers;
    std::size_t markers_used = 0;
    std::vector<Interval> intervals;
  };

  void place_marker();

  Backend& backend_;
  bool enabled_ = false;
  Frame open_, closed_;
  std::vector<KernelTime> times_;
};

}  // namespace cellglass
