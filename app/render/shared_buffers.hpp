// The GL buffers that the picture is drawn from, and the way that kernels' results get into them.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "app/render/gl.hpp"
#include "app/render/interop.hpp"
#include "engine/raster/splat.hpp"

namespace cellglass {

class SharedBuffers {
 public:
  enum Part : std::uint8_t { spheres, occupancy, field, marks, pixels, part_count };

  /// Throws CapacityError if GL cannot draw so many particles.
  static void check_can_draw(std::size_t particles);

  SharedBuffers(Device& device, Index particles, bool try_interop);

  /// Lets `kernels` queue their writes, and makes the results visible to GL. `texels` is how many the slice has.
  void write(Index texels, const std::function<void(const DrawBuffers&)>& kernels);

  /// False for a picture whose pixels a shader could not read from one buffer.
  bool can_splat(const Lens& lens) const;
  /// Rasterises the spheres into `pixels` with kernels. If `timed`, the first call after a timed write counts in the
  /// timings.
  /// A CPU's are not copied to GL, but returned; otherwise it returns null.
  const std::uint64_t* splat(const Lens& lens, bool timed);

  /// Kernels keep the buffers until GL asks for one, so that a frame maps them only once.
  GLuint name(Part part) const;
  /// To the binding points of shaders/common.glsl.
  void bind() const;
  /// A shader sees the spheres as two arrays, since one has a limit. This is the size of the first.
  Index spheres_in_one_binding() const { return binding_limit_; }
  Device& device() const { return device_; }
  Index particles() const { return particles_; }
  std::size_t bytes() const;

  /// "interop", "host copy", or "CPU".
  const char* route() const;
  /// Why a GPU's results go through the host; empty if they do not.
  const std::string& fallback_reason() const { return fallback_reason_; }

 private:
  void share();
  std::array<void*, part_count> addresses();
  void copy_to_gl(Part part, std::size_t bytes);

  Device& device_;
  Index particles_, binding_limit_;
  bool try_interop_;
  bool newly_timed_ = false;
  std::array<std::size_t, part_count> sizes_;
  std::array<GlObject, part_count> buffers_;
  std::unique_ptr<Interop> interop_;
  std::array<Buffer<std::byte>, part_count> stand_ins_;  ///< what kernels write when there is no interop
  Buffer<std::byte> pinned_;
  std::string fallback_reason_;
};

}  // namespace cellglass
