// What the time plots remember: each kernel's cost, and the model's readings.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "app/session/timeline.hpp"
#include "engine/device/device.hpp"
#include "engine/physics/model.hpp"

namespace cellglass {

/// A step's kernels are counted per step and the panels' per frame, so the figures do not depend on steps per frame.
class KernelHistory {
 public:
  static constexpr std::size_t length = 180;

  /// Totals over some periods: steps for a step's kernel, and frames for any other.
  struct Cost {
    double periods = 0;
    double runs = 0;  ///< the periods in which it worked. A kernel with a condition is launched in the rest, and idles
    double microseconds = 0;
    double run_microseconds = 0, bytes = 0;  ///< without the launches that idled

    Cost& operator+=(const Cost& other);
    double mean() const { return periods > 0 ? microseconds / periods : 0; }
    double share_run() const { return periods > 0 ? runs / periods : 0; }
    double one_run() const { return runs > 0 ? run_microseconds / runs : 0; }
    double gigabytes_per_second() const { return run_microseconds > 0 ? bytes / run_microseconds / 1e3 : 0; }
  };

  struct Kernel {
    std::string name;
    bool in_step = false;
    bool is_drawing = false;         ///< it rasterises the picture, which OpenGL might have done instead
    std::deque<float> microseconds;  ///< one for each frame, oldest first
    std::deque<Cost> costs;          ///< the same frames
    Cost recent;                     ///< over those since the step changed; zero unless it was launched in the last
    Cost whole;                      ///< over every frame that was added
    double median = 0, p95 = 0;
    int absent = 0;  ///< frames since it last ran
  };

  void add(std::span<const KernelTime> times, const Stages& step, std::uint64_t steps, bool marked,
           std::span<const KernelTime> drawing = {});
  /// The launches of the frame that was just added.
  void add_launches(std::span<const LaunchTime> launches, const Stages& step);
  /// The step has changed, so the figures start afresh. The plot keeps the past, to show the change.
  void restart() {
    fresh_frames_ = 0;
    sampler_.restart();
  }

  const std::vector<Kernel>& kernels() const { return kernels_; }
  const Timeline& timeline() const { return sampler_.timeline(); }
  /// For each frame, whether a Verlet list was rebuilt or a buffer grew in it.
  const std::deque<bool>& marks() const { return marks_; }
  double median_of(std::string_view name) const;
  /// In a step or a frame. Unlike the median, it counts an occasional rebuild.
  double mean_of(std::string_view name) const { return recent_of(name).mean(); }
  double share_run_of(std::string_view name) const { return recent_of(name).share_run(); }
  /// The sum of the means of a step's kernels.
  double step_time() const { return step_time_; }

 private:
  Cost recent_of(std::string_view name) const;
  void summarise(Kernel& kernel) const;

  std::vector<Kernel> kernels_;
  TimelineSampler sampler_;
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
