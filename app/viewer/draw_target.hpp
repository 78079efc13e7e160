// Where the kernels that draw write their results. OpenGL's buffers stand behind it, unseen by the viewer.
#pragma once

#include "engine/raster/drawing.hpp"

namespace cellglass {

class DrawTarget {
 public:
  virtual ~DrawTarget() = default;

  /// Simulations queue on it too, so that drawing follows their steps.
  virtual Stream stream() const = 0;
  /// Throws CapacityError if so many particles cannot be drawn. Any thread may ask.
  virtual void check_can_draw(std::size_t particles) const = 0;
  /// Why a GPU's results go through the host; empty if they do not.
  virtual const std::string& fallback_reason() const = 0;

  /// Makes room, lets `kernels` queue their writes, and passes the results on. `texels` is how many the slice has.
  /// If it is `timed`, so is the next picture's rasterising.
  virtual void write(Index particles, Index texels, bool timed,
                     const std::function<void(const DrawBuffers&)>& kernels) = 0;
  /// As Timings::end_frame().
  virtual std::span<const KernelTime> end_frame() = 0;
  /// While another thread has the stream, pictures are drawn with no call to CUDA.
  virtual void lend_stream(bool lent) = 0;
};

}  // namespace cellglass
