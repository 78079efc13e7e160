// Times every launch with markers in the queue, and reads them once the device has passed them.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/device/backend.hpp"

namespace cellglass {

class Device;

struct Label {
  const char* name;       ///< plain prose, as the timing panel shows it; must outlive the device
  std::size_t bytes = 0;  ///< the least that the launch reads and writes, for its bandwidth; 0 if unknown
  const std::uint32_t* condition = nullptr;  ///< set by Device::only_if: the launch idles while this is zero
};

/// What all the launches with one label cost in one frame.
struct KernelTime {
  const char* name;
  double microseconds;
  double bytes;  ///< of the launches that did not idle
  int launches;
  int conditional = 0;             ///< the launches that had a condition,
  int worked = 0;                  ///< those of them that found it true,
  double worked_microseconds = 0;  ///< and their time
};

/// One launch, between two markers. A run is the launches that follow straight on from one another, as a step's do.
struct LaunchTime {
  const char* name;
  double start;  ///< in microseconds since the frame's first marker
  double microseconds;
  double bytes = 0;               ///< 0 if it idled
  bool follows = false;           ///< it is in the same run as the launch before
  bool has_own_marker = true;     ///< if not, it starts where the last ended, and any gap counts as its own time
  bool conditional = false;       ///< it had a condition,
  bool idled = false;             ///< which was false
  bool copied_condition = false;  ///< in the gap before it
};

class Timings {
 public:
  explicit Timings(Backend& backend) : backend_(backend) {}

  void enable(bool on) { enabled_ = on; }
  bool enabled() const { return enabled_; }

  /// A launch that `follows` straight on from the last starts at the marker that ended it, which halves the markers.
  void begin(Label label, bool follows);
  void end();
  /// Gives each launch of one run a marker before it as well as after, so that its gaps are measured too.
  /// The next run is number 0. The request lapses at the end of the frame.
  void sample_run(std::uint64_t number) { runs_before_sample_ = number; }

  /// Closes the frame, and returns the times of the one before it in order of first launch.
  /// It waits only if the device is more than a frame behind.
  std::span<const KernelTime> end_frame();
  /// Every launch of the frame whose times end_frame() last returned, in order.
  std::span<const LaunchTime> launches() const { return launches_; }

 private:
  struct Interval {
    Label label;
    std::size_t start;          ///< the next marker ends it
    const std::uint32_t* flag;  ///< a copy of its condition as it started; null if it has none
    bool follows, copied_flag;
  };
  /// A page of pinned memory, which the device copies conditions into.
  using Flags = std::shared_ptr<std::array<std::uint32_t, 1024>>;
  struct Frame {
    std::vector<std::unique_ptr<Marker>> markers;
    std::size_t markers_used = 0;
    std::vector<Interval> intervals;
    std::vector<Flags> flags;
    std::size_t flags_used = 0;
  };

  void place_marker();
  void read_launches(const Frame& frame);
  const std::uint32_t* copy_flag(const std::uint32_t* condition);

  Backend& backend_;
  bool enabled_ = false;
  Frame open_, closed_;
  std::vector<KernelTime> times_;
  std::vector<LaunchTime> launches_;
  std::optional<std::uint64_t> runs_before_sample_;
  bool is_sampling_ = false;
};

/// Waits. How much longer an empty launch takes with a marker after it, in microseconds. Every launch's time includes
/// it.
double measure_marker_cost(Device& device);

}  // namespace cellglass
