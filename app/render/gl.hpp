// Owners of OpenGL 4.5 objects. A context must be current for as long as any of them lives.
#pragma once

#include <epoxy/gl.h>

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "app/render/size.hpp"

namespace cellglass {

class GlObject {
 public:
  using Destroy = void (*)(GLuint);

  GlObject() = default;
  GlObject(GLuint name, Destroy destroy) : name_(name), destroy_(destroy) {}
  GlObject(GlObject&& other) noexcept { *this = std::move(other); }
  GlObject& operator=(GlObject&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~GlObject() {
    if (name_ != 0) destroy_(name_);
  }

  GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
  Destroy destroy_ = nullptr;
};

/// These two throw CapacityError if GL cannot hold that much.
GlObject make_buffer(std::size_t bytes, GLenum usage = GL_DYNAMIC_DRAW);
GlObject make_texture(Size size, GLenum format);
GlObject make_framebuffer(const GlObject& colour, const GlObject* depth = nullptr);
GlObject make_vertex_array();
/// From the source of a shader for each stage. `name` is for the error.
GlObject make_program(std::span<const std::pair<GLenum, std::string>> stages, const std::string& name);

/// A picture to draw into. Its rows run from the bottom up.
struct Target {
  Size size;
  GlObject texture, framebuffer;
  GLenum format = GL_RGBA8;

  /// Keeps the old picture if the size is the same.
  void resize(Size wanted);
  void bind() const;
  /// As RGBA bytes. It waits for GL.
  std::vector<std::uint8_t> pixels() const;
};

std::string gl_renderer();
std::string gl_version();
bool gl_is_software();
/// The longest side that a picture can have.
int largest_picture();

}  // namespace cellglass
