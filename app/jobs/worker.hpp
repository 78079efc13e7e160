// One lasting thread for slow work. A new thread for each piece would start a new pool of OpenMP threads too.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <thread>

namespace cellglass {

class Worker {
 public:
  /// The future throws whatever the work threw. The last work must be done.
  std::future<void> start(std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    next_ = std::packaged_task<void()>(std::move(work));
    woken_.notify_one();
    return next_.get_future();
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (woken_.wait(lock, stop, [&] { return next_.valid(); })) {
      std::packaged_task<void()> work = std::move(next_);
      lock.unlock();
      work();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any woken_;
  std::packaged_task<void()> next_;
  /// Last, so that the work in hand ends before the rest is destroyed.
  std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

}  // namespace cellglass
