// GL buffers registered with CUDA, so that kernels can write them in place.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/device/backend.hpp"

struct cudaGraphicsResource;

namespace cellglass {

/// As `uname -r` prints it.
std::string kernel_release();
/// Whether such a kernel is that of Windows's subsystem for Linux.
bool is_wsl(std::string_view kernel_release);
/// What to tell someone whose GPU could not share buffers with OpenGL.
std::string interop_remedy(std::string_view kernel_release);

class Interop {
 public:
  /// Throws DeviceError, leaving CUDA usable, if GL runs on another GPU or the driver cannot share.
  Interop(std::span<const unsigned> gl_buffers, Stream stream);
  Interop(const Interop&) = delete;
  Interop& operator=(const Interop&) = delete;
  ~Interop();

  /// The buffers' device addresses, until unmap(). Mapping is slow, so all are mapped together, and
  /// a second call changes nothing.
  std::span<void* const> map();
  /// GL's later commands wait for the kernels queued so far; the host does not.
  void unmap();

 private:
  void release();

  Stream stream_;
  bool mapped_ = false;
  std::vector<cudaGraphicsResource*> resources_;
  std::vector<void*> addresses_;
};

}  // namespace cellglass
