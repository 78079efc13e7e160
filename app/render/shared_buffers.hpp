// The GL buffers that the picture is drawn from, and the way that kernels' results get into them.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "app/render/gl.hpp"
#include "app/render/interop.hpp"
#include "engine/analysis/drawing.hpp"

namespace cellglass {

class SharedBuffers {
 public:
  enum Part : std::uint8_t { spheres, occupancy, field, marks, part_count };

  /// Throws CapacityError if GL cannot draw so many particles.
  static void check_can_draw(std::size_t particles);

  SharedBuffers(Device& device, Index particles, bool try_interop);

  /// Lets `kernels` queue their writes, and makes the results visible to GL. `texels` is how many the slice has.
  void write(Index texels, const std::function<void(const Canvas&)>& kernels);

  GLuint name(Part part) const { return buffers_[part].name(); }
  Index particles() const { return particles_; }
  std::size_t bytes() const;

  /// "interop", "host copy", or "CPU".
  const char* route() const;
  /// Why a GPU's results go through the host; empty if they do not.
  const std::string& fallback_reason() const { return fallback_reason_; }

 private:
  void copy_to_gl(Part part, std::size_t bytes);

  Device& device_;
  Index particles_;
  std::array<std::size_t, part_count> sizes_;
  std::array<GlObject, part_count> buffers_;
  std::unique_ptr<Interop> interop_;
  std::array<Buffer<std::byte>, part_count> stand_ins_;  ///< what kernels write when there is no interop
  Buffer<std::byte> pinned_;
  std::string fallback_reason_;
};

}  // namespace cellglass
