// What the time plots remember: each kernel's cost, and the model's readings.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "engine/device/device.hpp"
#include "engine/physics/model.hpp"

namespace cellglass {

/// A step's kernels are counted per step and the panels' per frame, so the figures do not depend on steps per frame.
class KernelHistory {
 public:
  static constexpr std::size_t length = 180;

  struct Kernel {
    std::string name;
    bool in_step = false;
    std::deque<float> microseconds;  ///< one for each frame, oldest first
    double bytes = 0;
    double median = 0, p95 = 0;
    int absent = 0;  ///< frames since it last ran
  };

  void add(std::span<const KernelTime> times, const Stages& step, std::uint64_t steps, bool marked);
  /// The step has changed, so the medians start afresh. The plot keeps the past, to show the change.
  void restart() { fresh_frames_ = 0; }

  const std::vector<Kernel>& kernels() const { return kernels_; }
  /// For each frame, whether a Verlet list was rebuilt or a buffer grew in it.
  const std::deque<bool>& marks() const { return marks_; }
  double median_of(std::string_view name) const;
  /// A mean, since medians would leave out a Verlet list's rebuilds. The slowest fiftieth of frames is dropped.
  double step_time() const { return step_time_; }

 private:
  std::vector<Kernel> kernels_;
  std::deque<bool> marks_;
  std::size_t fresh_frames_ = 0;
  double step_time_ = 0;
};

struct ReadingHistory {
  static constexpr std::size_t length = 4000;

  struct Series {
    std::string key, unit;
    std::vector<double> values;
  };
  std::vector<double> times;
  std::vector<Series> series;

  /// After a rewind, what lay ahead is forgotten. When it is full, every other point goes.
  void add(double time, const std::vector<Reading>& readings);
  const Series* find(std::string_view key) const;
};

}  // namespace cellglass
