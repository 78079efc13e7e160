#include "app/session/history.hpp"

#include <algorithm>

namespace cellglass {

KernelHistory::Cost& KernelHistory::Cost::operator+=(const Cost& other) {
  periods += other.periods;
  runs += other.runs;
  microseconds += other.microseconds;
  run_microseconds += other.run_microseconds;
  bytes += other.bytes;
  return *this;
}

void KernelHistory::add(std::span<const KernelTime> times, const Stages& step, std::uint64_t steps, bool marked,
                        std::span<const KernelTime> drawing) {
  marks_.push_back(marked);
  fresh_frames_ = std::min(fresh_frames_ + 1, length);
  for (Kernel& kernel : kernels_) {
    kernel.microseconds.push_back(0);
    kernel.costs.emplace_back();
    ++kernel.absent;
  }

  // Those that ran go to the front in the order that they ran.
  std::ptrdiff_t place = 0;
  std::vector<KernelTime> all(drawing.begin(), drawing.end());
  all.insert(all.end(), times.begin(), times.end());
  for (const KernelTime& time : all) {
    auto found = std::ranges::find(kernels_, time.name, &Kernel::name);
    if (found == kernels_.end())
      found = kernels_.insert(found, {.name = time.name,
                                      .microseconds = std::deque<float>(marks_.size()),
                                      .costs = std::deque<Cost>(marks_.size())});
    std::rotate(kernels_.begin() + place, found, found + 1);
    Kernel& kernel = kernels_[place++];
    kernel.is_drawing = place <= std::ssize(drawing);
    kernel.in_step = std::ranges::any_of(step, [&](const Stage& stage) { return kernel.name == stage.label.name; });
    const double periods = kernel.in_step ? static_cast<double>(steps) : 1;
    const bool may_idle = time.conditional > 0;
    kernel.costs.back() = {.periods = periods,
                           .runs = may_idle ? periods * time.worked / time.conditional : periods,
                           .microseconds = time.microseconds,
                           .run_microseconds = may_idle ? time.worked_microseconds : time.microseconds,
                           .bytes = time.bytes};
    kernel.whole += kernel.costs.back();
    kernel.microseconds.back() = static_cast<float>(kernel.costs.back().mean());
    kernel.absent = 0;
  }

  std::erase_if(kernels_, [](const Kernel& kernel) { return kernel.absent >= static_cast<int>(length); });
  if (marks_.size() > length) marks_.pop_front();
  step_time_ = 0;
  for (Kernel& kernel : kernels_) {
    if (kernel.costs.size() > length) {
      kernel.microseconds.pop_front();
      kernel.costs.pop_front();
    }
    summarise(kernel);
    if (kernel.in_step) step_time_ += kernel.recent.mean();
  }
}

void KernelHistory::add_launches(std::span<const LaunchTime> launches, const Stages& step) {
  const auto occasional = std::ranges::find(launches, true, &LaunchTime::conditional);
  sampler_.add(launches, step, occasional == launches.end() ? 0 : share_run_of(occasional->name));
}

void KernelHistory::summarise(Kernel& kernel) const {
  kernel.recent = {};
  kernel.median = kernel.p95 = 0;
  if (kernel.absent != 0) return;
  std::vector<double> means;
  for (std::size_t frame = kernel.costs.size() - fresh_frames_; frame < kernel.costs.size(); ++frame) {
    const Cost& cost = kernel.costs[frame];
    kernel.recent += cost;
    if (cost.periods > 0) means.push_back(cost.mean());
  }
  std::ranges::sort(means);
  kernel.median = means[means.size() / 2];
  kernel.p95 = means[means.size() * 95 / 100];
}

KernelHistory::Cost KernelHistory::recent_of(std::string_view name) const {
  const auto found = std::ranges::find(kernels_, name, &Kernel::name);
  return found == kernels_.end() ? Cost() : found->recent;
}

double KernelHistory::median_of(std::string_view name) const {
  const auto found = std::ranges::find(kernels_, name, &Kernel::name);
  return found == kernels_.end() ? 0 : found->median;
}

void ReadingHistory::add(double time, const std::vector<Reading>& readings) {
  if (series.empty()) {
    for (const Reading& reading : readings) series.push_back({reading.key, reading.unit});
  }
  const std::size_t earlier = std::ranges::lower_bound(times, time) - times.begin();
  const auto extend = [&](std::vector<double>& values, double value) {
    values.resize(earlier);
    if (earlier == length) {
      for (std::size_t k = 0; k < length / 2; ++k) values[k] = values[2 * k];
      values.resize(length / 2);
    }
    values.push_back(value);
  };
  extend(times, time);
  for (std::size_t k = 0; k < series.size(); ++k) extend(series[k].values, readings[k].value);
}

const ReadingHistory::Series* ReadingHistory::find(std::string_view key) const {
  const auto found = std::ranges::find(series, key, &Series::key);
  return found == series.end() ? nullptr : &*found;
}

}  // namespace cellglass
