#include "app/render/interop.hpp"

#include <epoxy/gl.h>
#include <sys/utsname.h>

#include <utility>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

std::string kernel_release() {
  utsname names{};
  uname(&names);
  return static_cast<const char*>(names.release);
}

bool is_wsl(std::string_view kernel_release) {
  const std::string release = lower_case(kernel_release);
  return release.find("microsoft") != std::string::npos || release.find("wsl") != std::string::npos;
}

std::string interop_remedy(std::string_view kernel_release) {
  return is_wsl(kernel_release)
             ? "There is nothing to set: the simulation still runs on the GPU, and only drawing is slower"
             : "On a hybrid laptop, set __NV_PRIME_RENDER_OFFLOAD=1 and __GLX_VENDOR_LIBRARY_NAME=nvidia";
}

}  // namespace cellglass

#ifdef CELLGLASS_CUDA
#include <cuda_gl_interop.h>

#include "engine/device/cuda_check.hpp"

namespace cellglass {

Interop::Interop(std::span<const unsigned> gl_buffers, Stream stream) : stream_(stream), addresses_(gl_buffers.size()) {
  try {
    for (const unsigned buffer : gl_buffers) {
      cudaGraphicsResource* resource = nullptr;
      check_cuda(cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsNone),
                 "register a GL buffer");
      resources_.push_back(resource);
    }
    map();  // some drivers accept the registration and fail only here
    unmap();
  } catch (const DeviceError&) {
    release();
    if (is_wsl(kernel_release())) throw DeviceError("WSL2 has no interop between CUDA and OpenGL");
    throw;
  }
}

Interop::~Interop() { release(); }

void Interop::release() {
  if (mapped_) cudaGraphicsUnmapResources(static_cast<int>(resources_.size()), resources_.data(), stream_);
  for (cudaGraphicsResource* resource : resources_) cudaGraphicsUnregisterResource(resource);
  cudaGetLastError();
}

std::span<void* const> Interop::map() {
  if (mapped_) return addresses_;
  check_cuda(cudaGraphicsMapResources(static_cast<int>(resources_.size()), resources_.data(), stream_),
             "map GL buffers");
  mapped_ = true;
  for (std::size_t k = 0; k < resources_.size(); ++k) {
    std::size_t bytes = 0;
    check_cuda(cudaGraphicsResourceGetMappedPointer(&addresses_[k], &bytes, resources_[k]), "map GL buffers");
  }
  return addresses_;
}

void Interop::unmap() {
  if (!std::exchange(mapped_, false)) return;
  check_cuda(cudaGraphicsUnmapResources(static_cast<int>(resources_.size()), resources_.data(), stream_),
             "unmap GL buffers");
}

}  // namespace cellglass
#else
namespace cellglass {

Interop::Interop(std::span<const unsigned> /*gl_buffers*/, Stream stream) : stream_(stream) {
  throw DeviceError("this build has no CUDA");
}
Interop::~Interop() = default;
std::span<void* const> Interop::map() { return addresses_; }
void Interop::unmap() {}

}  // namespace cellglass
#endif
