#include "python/binding/place.hpp"

#include <nanobind/nanobind.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#endif

#ifdef CELLGLASS_CUDA
#include "engine/device/cuda_check.hpp"
#endif

namespace cellglass::python {
namespace {

const pid_t imported_by = getpid();

/// OpenMP's threads do not survive a fork, and a data loader's worker would wait for them for ever.
void forgo_threads_if_forked() {
#ifdef _OPENMP
  if (getpid() != imported_by) omp_set_max_active_levels(0);
#endif
}

}  // namespace

Place::Place(std::optional<int> gpu, int threads) : gpu_(gpu) {
  // One thread fills cells in a fixed order anyway.
  const DeviceOptions on_cpu{.backend = BackendChoice::cpu, .threads = threads, .deterministic = threads != 1};
  on_own_gpu([&] { device_.emplace(gpu ? DeviceOptions{.backend = BackendChoice::cuda, .pooled = true} : on_cpu); });
}

void Place::on_own_gpu(const std::function<void()>& work) const {
#ifdef CELLGLASS_CUDA
  std::optional<CurrentGpu> current;
  if (gpu_) current.emplace(*gpu_);
#endif
  work();
}

void Place::run(std::uintptr_t stream, const std::function<void(Device&)>& work) {
  const nanobind::gil_scoped_release released;  // first, since whoever holds the lock may be waiting for the GIL
  const std::scoped_lock lock(in_use_);
  forgo_threads_if_forked();
  on_own_gpu([&] {
    Backend& backend = device_->backend();
    backend.use_stream(std::bit_cast<Stream>(stream));
    try {
      work(*device_);
    } catch (...) {
      backend.use_stream(nullptr);
      throw;
    }
    backend.use_stream(nullptr);
  });
}

void heed_signals(double /*share*/, const std::string& /*next*/) {
  const nanobind::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
}

}  // namespace cellglass::python
