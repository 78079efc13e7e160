#include "app/render/shared_buffers.hpp"

#include <algorithm>
#include <format>
#include <numeric>

#include "engine/core/text.hpp"

namespace cellglass {
namespace {

Canvas canvas_at(std::span<void* const> addresses) {
  using enum SharedBuffers::Part;
  return {static_cast<Sphere*>(addresses[spheres]), static_cast<float*>(addresses[occupancy]),
          static_cast<float*>(addresses[field]), static_cast<Marks*>(addresses[marks])};
}

}  // namespace

void SharedBuffers::check_can_draw(std::size_t particles) {
  GLint64 largest = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest);
  if (const std::size_t most = static_cast<std::size_t>(largest) / sizeof(Sphere); particles > most) {
    throw CapacityError(std::format("{} cannot draw {} particles; {} would fit", gl_renderer(), with_commas(particles),
                                    with_commas(most)));
  }
}

SharedBuffers::SharedBuffers(Device& device, Index particles, bool try_interop)
    : device_(device),
      particles_(particles),
      sizes_{particles * sizeof(Sphere), Slice::plane_size * sizeof(float), Slice::plane_size * sizeof(float),
             sizeof(Marks)} {
  check_can_draw(particles);
  std::array<unsigned, part_count> names{};
  for (std::size_t part = 0; part < part_count; ++part) {
    buffers_[part] = make_buffer(sizes_[part]);
    names[part] = buffers_[part].name();
  }

  if (device.is_gpu()) {
    try {
      if (!try_interop) throw DeviceError("interop was turned off");
      interop_ = std::make_unique<Interop>(names, device.backend().stream());
      return;
    } catch (const DeviceError& error) {
      fallback_reason_ = std::format("{} (OpenGL runs on {})", error.what(), gl_renderer());
      pinned_ = {device, "draw buffers", std::ranges::max(sizes_), Memory::pinned};
    }
  }
  for (std::size_t part = 0; part < part_count; ++part) stand_ins_[part] = {device, "draw buffers", sizes_[part]};
}

void SharedBuffers::write(Index texels, const std::function<void(const Canvas&)>& kernels) {
  if (interop_) {
    const Canvas canvas = canvas_at(interop_->map());
    try {
      kernels(canvas);
    } catch (const InputError&) {
      interop_->unmap();
      throw;
    }
    interop_->unmap();
    return;
  }

  std::array<void*, part_count> addresses{};
  std::ranges::transform(stand_ins_, addresses.begin(), &Buffer<std::byte>::data);
  const Canvas canvas = canvas_at(addresses);
  kernels(canvas);
  copy_to_gl(spheres, sizes_[spheres]);
  copy_to_gl(occupancy, texels * sizeof(float));
  copy_to_gl(field, texels * sizeof(float));
  copy_to_gl(marks, offsetof(Marks, segments) + read(device_, &canvas.marks->vertices) / 6 * sizeof(Segment));
}

void SharedBuffers::copy_to_gl(Part part, std::size_t bytes) {
  const std::byte* source = stand_ins_[part].data();
  if (device_.is_gpu()) {
    device_.copy_now(pinned_.data(), source, bytes);
    source = pinned_.data();
  }
  glNamedBufferSubData(name(part), 0, static_cast<GLsizeiptr>(bytes), source);
}

std::size_t SharedBuffers::bytes() const { return std::reduce(sizes_.begin(), sizes_.end()); }

const char* SharedBuffers::route() const {
  if (interop_) return "interop";
  return device_.is_gpu() ? "host copy" : "CPU";
}

}  // namespace cellglass
