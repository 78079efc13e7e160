// The GL buffers that the picture is drawn from, and the way that kernels' results get into them.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "app/render/gl.hpp"
#include "app/render/interop.hpp"
#include "app/viewer/draw_target.hpp"
#include "engine/raster/splat.hpp"

namespace cellglass {

/// It has a device of its own, so it outlives the simulations that are drawn.
class SharedBuffers final : public DrawTarget {
 public:
  enum Part : std::uint8_t { spheres, occupancy, field, marks, pixels, headings, part_count };

  SharedBuffers(const DeviceOptions& options, bool try_interop);

  Stream stream() const override { return stream_; }
  void check_can_draw(std::size_t particles) const override;
  const std::string& fallback_reason() const override { return fallback_reason_; }
  void write(Index particles, Index texels, bool timed,
             const std::function<void(const DrawBuffers&)>& kernels) override;
  std::span<const KernelTime> end_frame() override { return device_.timings().end_frame(); }
  void lend_stream(bool lent) override;

  bool stream_is_lent() const { return stream_is_lent_; }
  /// It rises whenever the contents change.
  std::uint64_t writes() const { return writes_; }

  /// False for a picture whose pixels a shader could not read from one buffer.
  bool can_splat(std::span<const Lens> lenses) const;
  /// Rasterises the spheres into `pixels` with kernels, one picture after another. If `timed`, the first call after a
  /// timed write counts in the timings. A CPU's are not copied to GL, but returned; otherwise it returns null.
  const std::uint64_t* splat(std::span<const Lens> lenses, bool timed);

  /// Kernels keep the buffers until GL asks for one, so that a frame maps them only once.
  GLuint name(Part part) const;
  /// To the binding points of shaders/common.glsl.
  void bind() const;
  /// A shader sees the spheres as two arrays, since one has a limit. This is the size of the first.
  Index spheres_in_one_binding() const { return binding_limit_; }
  const Device& device() const { return device_; }
  Index particles() const { return particles_; }
  /// "GL buffers", and then what kernels write when there is no interop.
  std::vector<MemoryUse> memory() const;

  /// "interop", "host copy", or "CPU".
  const char* route() const;

 private:
  void resize(Index particles);
  void share();
  std::array<void*, part_count> addresses();
  void copy_to_gl(Part part, std::size_t bytes);

  Device device_;
  Stream stream_;
  std::string renderer_;
  Index particles_ = 0, binding_limit_;
  bool try_interop_;
  bool newly_timed_ = false, stream_is_lent_ = false;
  std::uint64_t writes_ = 0;
  std::array<std::size_t, part_count> sizes_;
  std::array<GlObject, part_count> buffers_;
  std::unique_ptr<Interop> interop_;
  std::array<Buffer<std::byte>, part_count> stand_ins_;  ///< what kernels write when there is no interop
  Buffer<std::byte> pinned_;
  std::string fallback_reason_;
};

}  // namespace cellglass
