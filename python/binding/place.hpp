// Where the Python package does its work: on the CPU, or on one GPU.
#pragma once

#include <mutex>
#include <optional>

#include "engine/core/progress.hpp"
#include "engine/device/device.hpp"

namespace cellglass::python {

class Place {
 public:
  /// No number means the CPU. Throws DeviceError if the GPU cannot be used.
  Place(std::optional<int> gpu, int threads);

  std::optional<int> gpu() const { return gpu_; }

  /// Runs `work` without the GIL, one caller at a time, on the caller's stream. It is finished when this returns.
  void run(std::uintptr_t stream, const std::function<void(Device&)>& work);

 private:
  void on_own_gpu(const std::function<void()>& work) const;

  std::optional<int> gpu_;
  std::mutex in_use_;
  std::optional<Device> device_;
};

/// A Progress that lets Python's signal handlers run, and passes on what they raise.
void heed_signals(double share, const std::string& next);

}  // namespace cellglass::python
