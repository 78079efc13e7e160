// Keeps a study up to date, on another thread.
#pragma once

#include "app/jobs/job.hpp"
#include "app/lab/study.hpp"

namespace cellglass {

class Tracer {
 public:
  /// Starts a study if the last was of another request or `moment`, which stands for the state of the particles.
  /// With `waits`, the study is then that one.
  void want(const StudyRequest& request, std::uint64_t moment, const std::function<SceneCopy()>& copy, bool waits) {
    if (job_ && (waits || job_->done())) collect();
    if (job_ || (study_ && request == request_ && moment == moment_)) return;
    request_ = request;
    moment_ = moment;
    job_ = std::make_unique<Job<Study>>([=, scene = copy(), compiled = compiled_](const Progress& /*progress*/) {
      return run_study(request, scene, *compiled);
    });
    if (waits) collect();
  }

  void poll() {
    if (job_ && job_->done()) collect();
  }
  bool is_busy() const { return job_ != nullptr; }
  /// The latest; null before the first.
  const std::shared_ptr<const Study>& study() const { return study_; }

 private:
  void collect() { study_ = std::make_shared<const Study>(*std::exchange(job_, nullptr)->take()); }

  StudyRequest request_;
  std::uint64_t moment_ = 0;
  std::shared_ptr<const Study> study_;
  std::shared_ptr<CompiledKernels> compiled_ = std::make_shared<CompiledKernels>();
  std::unique_ptr<Job<Study>> job_;
};

}  // namespace cellglass
