#include "app/session/history.hpp"

#include <algorithm>
#include <numeric>

namespace cellglass {

void KernelHistory::add(std::span<const KernelTime> times, const Stages& step, std::uint64_t steps, bool marked) {
  marks_.push_back(marked);
  fresh_frames_ = std::min(fresh_frames_ + 1, length);
  for (Kernel& kernel : kernels_) {
    kernel.microseconds.push_back(0);
    ++kernel.absent;
  }

  // Those that ran go to the front in the order that they ran.
  std::ptrdiff_t place = 0;
  for (const KernelTime& time : times) {
    auto found = std::ranges::find(kernels_, time.name, &Kernel::name);
    if (found == kernels_.end())
      found = kernels_.insert(found, {.name = time.name, .microseconds = std::deque<float>(marks_.size())});
    std::rotate(kernels_.begin() + place, found, found + 1);
    Kernel& kernel = kernels_[place++];
    kernel.in_step = std::ranges::any_of(step, [&](const Stage& stage) { return kernel.name == stage.label.name; });
    const double share = kernel.in_step ? 1.0 / static_cast<double>(steps) : 1;
    kernel.microseconds.back() = static_cast<float>(time.microseconds * share);
    kernel.bytes = time.bytes * share;
    kernel.absent = 0;
  }

  std::erase_if(kernels_, [](const Kernel& kernel) { return kernel.absent >= static_cast<int>(length); });
  if (marks_.size() > length) marks_.pop_front();
  std::vector<double> step_times(fresh_frames_);
  for (Kernel& kernel : kernels_) {
    if (kernel.microseconds.size() > length) kernel.microseconds.pop_front();
    std::vector<float> recent(kernel.microseconds.end() - static_cast<std::ptrdiff_t>(fresh_frames_),
                              kernel.microseconds.end());
    std::erase(recent, 0.0F);
    std::ranges::sort(recent);
    const bool ran = kernel.absent == 0 && !recent.empty();
    kernel.median = ran ? recent[recent.size() / 2] : 0;
    kernel.p95 = ran ? recent[recent.size() * 95 / 100] : 0;
    for (std::size_t ago = 0; kernel.in_step && ago < fresh_frames_; ++ago) {
      step_times[ago] += kernel.microseconds[marks_.size() - 1 - ago];
    }
  }
  std::ranges::sort(step_times);
  step_times.resize(fresh_frames_ - fresh_frames_ / 50);
  step_time_ = std::reduce(step_times.begin(), step_times.end()) / static_cast<double>(step_times.size());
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
