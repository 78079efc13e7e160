#include "app/render/gl.hpp"

#include <array>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

namespace {

GlObject compile(GLenum kind, const std::string& source) {
  GlObject shader(glCreateShader(kind), [](GLuint id) { glDeleteShader(id); });
  const char* text = source.c_str();
  glShaderSource(shader.name(), 1, &text, nullptr);
  glCompileShader(shader.name());
  return shader;
}

std::string gl_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

}  // namespace

GlObject make_buffer(std::size_t bytes, GLenum usage) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  GlObject buffer(name, [](GLuint id) { glDeleteBuffers(1, &id); });
  glNamedBufferData(name, static_cast<GLsizeiptr>(std::max<std::size_t>(bytes, 64)), nullptr, usage);
  if (glGetError() == GL_OUT_OF_MEMORY)
    throw CapacityError("OpenGL has no room for " + as_bytes(static_cast<double>(bytes)));
  glClearNamedBufferData(name, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, nullptr);
  return buffer;
}

GlObject make_texture(Size size, GLenum format) {
  if (std::max(size.width, size.height) > largest_picture()) {
    throw CapacityError(std::format("{}x{} is too large: OpenGL here draws up to {} pixels a side", size.width,
                                    size.height, largest_picture()));
  }
  GLuint name = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &name);
  GlObject texture(name, [](GLuint id) { glDeleteTextures(1, &id); });
  glTextureStorage2D(name, 1, format, size.width, size.height);
  if (glGetError() == GL_OUT_OF_MEMORY)
    throw CapacityError(std::format("OpenGL has no room for {}x{} pixels", size.width, size.height));
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
    glTextureParameteri(name, filter, format == GL_RGBA8 || format == GL_RG16 ? GL_LINEAR : GL_NEAREST);
  }
  for (const GLenum side : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) glTextureParameteri(name, side, GL_CLAMP_TO_EDGE);
  return texture;
}

GlObject make_framebuffer(const GlObject& colour, const GlObject* depth) {
  GLuint name = 0;
  glCreateFramebuffers(1, &name);
  glNamedFramebufferTexture(name, GL_COLOR_ATTACHMENT0, colour.name(), 0);
  if (depth != nullptr) glNamedFramebufferTexture(name, GL_DEPTH_ATTACHMENT, depth->name(), 0);
  return {name, [](GLuint id) { glDeleteFramebuffers(1, &id); }};
}

GlObject make_vertex_array() {
  GLuint name = 0;
  glCreateVertexArrays(1, &name);
  return {name, [](GLuint id) { glDeleteVertexArrays(1, &id); }};
}

GlObject make_program(std::span<const std::pair<GLenum, std::string>> stages, const std::string& name) {
  GlObject program(glCreateProgram(), [](GLuint id) { glDeleteProgram(id); });
  std::array<char, 1024> log{};
  std::string logs;
  for (const auto& [kind, source] : stages) {
    const GlObject shader = compile(kind, source);
    glAttachShader(program.name(), shader.name());
    glGetShaderInfoLog(shader.name(), log.size(), nullptr, log.data());
    logs += log.data();
  }
  glLinkProgram(program.name());
  GLint linked = 0;
  glGetProgramiv(program.name(), GL_LINK_STATUS, &linked);
  if (linked != 0) return program;
  glGetProgramInfoLog(program.name(), log.size(), nullptr, log.data());
  throw Error(std::format("{} cannot build {}:\n{}{}", gl_renderer(), name, logs, log.data()));
}

void Target::resize(Size wanted) {
  wanted = {std::max(wanted.width, 1), std::max(wanted.height, 1)};
  if (wanted == size) return;
  texture = make_texture(wanted, format);
  framebuffer = make_framebuffer(texture);
  size = wanted;
}

void Target::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
  glViewport(0, 0, size.width, size.height);
}

std::vector<std::uint8_t> Target::pixels() const {
  std::vector<std::uint8_t> bytes(std::size_t{4} * size.width * size.height);
  glGetTextureImage(texture.name(), 0, GL_RGBA, GL_UNSIGNED_BYTE, static_cast<GLsizei>(bytes.size()), bytes.data());
  return bytes;
}

std::string gl_renderer() { return gl_string(GL_RENDERER); }
std::string gl_version() { return gl_string(GL_VERSION); }
bool gl_is_software() { return gl_renderer().find("llvmpipe") != std::string::npos; }

int largest_picture() {
  GLint side = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
  return side;
}

}  // namespace cellglass
