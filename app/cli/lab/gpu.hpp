// Whether the lab's commands also run a kernel on a GPU.
#pragma once

#include "engine/core/errors.hpp"
#include "engine/device/device.hpp"
#include "engine/lab/native.hpp"

namespace cellglass {

/// The GPU's compute capability, or 0 to interpret only. Throws DeviceError if CUDA is demanded and there is no GPU.
inline int lab_gpu(BackendChoice choice) {
  const int architecture = choice == BackendChoice::cpu ? 0 : lab::native_architecture();
  if (architecture == 0 && choice == BackendChoice::cuda)
    throw DeviceError("there is no GPU to run the kernel on; see 'cellglass doctor'");
  return architecture;
}

}  // namespace cellglass
