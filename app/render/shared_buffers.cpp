#include "app/render/shared_buffers.hpp"

#include <algorithm>
#include <format>
#include <numeric>

#include "engine/core/text.hpp"
#include "engine/raster/bird.hpp"

namespace cellglass {
namespace {

DrawBuffers draw_buffers_at(std::span<void* const> addresses) {
  using enum SharedBuffers::Part;
  return {static_cast<Sphere*>(addresses[spheres]), static_cast<float*>(addresses[occupancy]),
          static_cast<float*>(addresses[field]), static_cast<Marks*>(addresses[marks]),
          static_cast<std::uint32_t*>(addresses[headings])};
}

/// A whole number of the largest alignment that GL may ask of a binding's offset.
Index most_spheres_in_one_binding() {
  GLint64 largest = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest);
  return static_cast<Index>(std::min<std::size_t>(largest, INT32_MAX) / sizeof(Sphere) / 256 * 256);
}

std::size_t area_of(const Lens& lens) { return static_cast<std::size_t>(lens.width) * lens.height; }

std::size_t pixel_bytes(std::span<const Lens> lenses) {
  std::size_t area = 0;
  for (const Lens& lens : lenses) area += area_of(lens);
  return area * sizeof(std::uint64_t);
}

/// So that dragging a window's edge seldom reallocates.
std::size_t with_room(std::size_t bytes) { return bytes + bytes / 4; }

}  // namespace

void SharedBuffers::check_can_draw(std::size_t particles) const {
  if (const std::size_t most = std::size_t{2} * binding_limit_; particles > most) {
    throw CapacityError(
        std::format("{} cannot draw {} particles; {} would fit", renderer_, with_commas(particles), with_commas(most)));
  }
}

SharedBuffers::SharedBuffers(const DeviceOptions& options, bool try_interop)
    : device_(options),
      stream_(device_.backend().stream()),
      renderer_(gl_renderer()),
      binding_limit_(most_spheres_in_one_binding()),
      try_interop_(try_interop),
      sizes_{0, Slice::plane_size * sizeof(float), Slice::plane_size * sizeof(float), sizeof(Marks), 0, 0} {
  for (std::size_t part = 0; part < part_count; ++part) buffers_[part] = make_buffer(sizes_[part]);
  share();
}

/// The old spheres go before the new are made.
void SharedBuffers::resize(Index particles) {
  interop_.reset();
  buffers_[spheres] = {};
  stand_ins_[spheres] = {};
  particles_ = 0;
  sizes_[spheres] = particles * sizeof(Sphere);
  sizes_[headings] = particles <= most_birds ? particles * sizeof(std::uint32_t) : 0;
  for (const Part part : {spheres, headings}) buffers_[part] = make_buffer(sizes_[part]);
  share();
  particles_ = particles;
}

void SharedBuffers::lend_stream(bool lent) {
  if (lent && interop_) interop_->unmap();
  stream_is_lent_ = lent;
}

/// Registers the buffers with CUDA, or else makes stand-ins for them.
void SharedBuffers::share() {
  if (device_.is_gpu() && fallback_reason_.empty()) {
    try {
      if (!try_interop_) throw DeviceError("interop was turned off");
      std::array<unsigned, part_count> names{};
      std::ranges::transform(buffers_, names.begin(), &GlObject::name);
      interop_ = std::make_unique<Interop>(names, stream_);
      return;
    } catch (const DeviceError& error) {
      fallback_reason_ = std::format("{} (OpenGL runs on {})", error.what(), gl_renderer());
    }
  }
  if (device_.is_gpu() && pinned_.size() < std::ranges::max(sizes_))
    pinned_ = {device_, "draw buffers", std::ranges::max(sizes_), Memory::pinned};
  for (std::size_t part = 0; part < part_count; ++part) {
    if (stand_ins_[part].data() == nullptr || stand_ins_[part].size() < sizes_[part])
      stand_ins_[part] = {device_, "draw buffers", sizes_[part]};
  }
}

std::array<void*, SharedBuffers::part_count> SharedBuffers::addresses() {
  std::array<void*, part_count> all{};
  if (interop_) {
    std::ranges::copy(interop_->map(), all.begin());
  } else {
    std::ranges::transform(stand_ins_, all.begin(), &Buffer<std::byte>::data);
  }
  return all;
}

GLuint SharedBuffers::name(Part part) const {
  if (interop_) interop_->unmap();
  return buffers_[part].name();
}

void SharedBuffers::bind() const {
  const auto bind_spheres = [&](GLuint point, std::size_t first, std::size_t count) {
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, point, name(spheres), static_cast<GLintptr>(first * sizeof(Sphere)),
                      static_cast<GLsizeiptr>(std::max<std::size_t>(count, 1) * sizeof(Sphere)));
  };
  const Index in_first = std::min(particles_, binding_limit_);
  bind_spheres(0, 0, in_first);
  bind_spheres(3, particles_ > in_first ? in_first : 0, particles_ - in_first);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, name(occupancy));
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, name(marks));
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 4, name(pixels));
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 5, name(headings));
}

void SharedBuffers::write(Index particles, Index texels, bool timed,
                          const std::function<void(const DrawBuffers&)>& kernels) {
  if (particles != particles_) {
    try {
      resize(particles);
    } catch (const CapacityError&) {
      resize(0);  // so that there is still something to draw from
      throw;
    }
  }
  ++writes_;
  const DrawBuffers targets = draw_buffers_at(addresses());
  kernels(targets);
  newly_timed_ = timed;
  if (interop_) return;
  copy_to_gl(spheres, sizes_[spheres]);
  copy_to_gl(headings, sizes_[headings]);
  copy_to_gl(occupancy, texels * sizeof(float));
  copy_to_gl(field, texels * sizeof(float));
  copy_to_gl(marks, offsetof(Marks, segments) + read(device_, &targets.marks->vertices) / 6 * sizeof(Segment));
}

bool SharedBuffers::can_splat(std::span<const Lens> lenses) const {
  constexpr std::size_t most_bytes = 1 << 29;
  return with_room(pixel_bytes(lenses)) <= std::min(most_bytes, binding_limit_ * sizeof(Sphere));
}

const std::uint64_t* SharedBuffers::splat(std::span<const Lens> lenses, bool timed) {
  const std::size_t bytes = pixel_bytes(lenses);
  if (bytes > sizes_[pixels]) {
    const std::size_t roomy = with_room(bytes);
    if (device_.is_gpu()) {
      GlObject larger = make_buffer(roomy);
      interop_.reset();
      buffers_[pixels] = std::move(larger);
    }
    sizes_[pixels] = roomy;
    share();
  }
  const auto all = addresses();
  device_.timings().enable(timed && std::exchange(newly_timed_, false));
  auto* picture = static_cast<std::uint64_t*>(all[pixels]);
  for (const Lens& lens : lenses) {
    splat_spheres(device_, draw_buffers_at(all), particles_, lens, picture);
    picture += area_of(lens);
  }
  device_.timings().enable(false);
  if (!device_.is_gpu()) return static_cast<const std::uint64_t*>(all[pixels]);
  if (!interop_) copy_to_gl(pixels, bytes);
  return nullptr;
}

void SharedBuffers::copy_to_gl(Part part, std::size_t bytes) {
  const std::byte* source = stand_ins_[part].data();
  if (device_.is_gpu()) {
    device_.copy_now(pinned_.data(), source, bytes);
    source = pinned_.data();
  }
  glNamedBufferSubData(name(part), 0, static_cast<GLsizeiptr>(bytes), source);
}

std::vector<MemoryUse> SharedBuffers::memory() const {
  const std::size_t in_gl = std::reduce(sizes_.begin(), sizes_.end()) - (device_.is_gpu() ? 0 : sizes_[pixels]);
  std::size_t standing_in = 0;
  for (const Buffer<std::byte>& stand_in : stand_ins_) standing_in += stand_in.bytes();
  return {{"GL buffers", in_gl}, {"draw buffers", standing_in}};
}

const char* SharedBuffers::route() const {
  if (interop_) return "interop";
  return device_.is_gpu() ? "host copy" : "CPU";
}

}  // namespace cellglass
