// Work on another thread, with progress and cancel.
#pragma once

#include <functional>
#include <future>
#include <mutex>
#include <optional>

#include "engine/core/progress.hpp"

namespace cellglass {

template <class Result>
class Job {
 public:
  struct Status {
    double share = 0;
    std::string next;
  };

  explicit Job(std::function<Result(const Progress&)> work)
      : result_(std::async(std::launch::async, [this, work = std::move(work)]() -> std::optional<Result> {
          try {
            return work([this](double share, const std::string& next) { report({share, next}); });
          } catch (const Cancelled&) {
            return std::nullopt;
          }
        })) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() { cancel(); }

  /// The work stops when it next reports.
  void cancel() { cancelled_ = true; }
  bool done(std::chrono::milliseconds patience = {}) const {
    return result_.wait_for(patience) == std::future_status::ready;
  }
  /// Nothing if it was cancelled. It throws whatever the work threw.
  std::optional<Result> take() {
    std::optional<Result> result = result_.get();
    if (cancelled_) result.reset();
    return result;
  }

  Status status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
  }

 private:
  struct Cancelled : std::exception {};

  void report(Status status) {
    if (cancelled_) throw Cancelled();
    const std::scoped_lock lock(mutex_);
    status_ = std::move(status);
  }

  std::atomic<bool> cancelled_ = false;
  mutable std::mutex mutex_;
  Status status_;
  std::future<std::optional<Result>> result_;  ///< last, so that it waits for the thread before the rest is destroyed
};

}  // namespace cellglass
