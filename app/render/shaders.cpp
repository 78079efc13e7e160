#include "app/render/shaders.hpp"

#include <format>

#include "engine/core/embedded.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_shaders();

namespace {

std::string source_of(std::vector<std::string> files, const Variant& variant) {
  std::string source = std::format(
      "#version 450 core\n#define PASS {}\n#define OCCLUSION_TAPS {}\n#define BLUR_TAPS {}\n"
      "#define SHADOWS {:d}\n#define FLOOR {:d}\n#define BIRDS {:d}\n",
      variant.pass, variant.occlusion_taps, variant.blur_taps, variant.shadows, variant.floor, variant.birds);
  files.insert(files.begin(), {"common.glsl", "bodies.glsl", "light.glsl"});
  for (const std::string& file : files) source += std::format("#line 1\n{}\n", find_embedded(embedded_shaders(), file));
  return source;
}

}  // namespace

void Shaders::use(const std::vector<Stage>& stages, const Variant& variant) {
  GlObject& program = programs_[{stages, variant}];
  if (program.name() == 0) {
    std::vector<std::pair<GLenum, std::string>> sources;
    sources.reserve(stages.size());
    for (const auto& [kind, files] : stages) sources.emplace_back(kind, source_of(files, variant));
    program = make_program(sources, stages.back().second.front());
  }
  glUseProgram(program.name());
}

void Shaders::use(const std::string& name, const Variant& variant, const std::string& vertex) {
  use({{GL_VERTEX_SHADER, {(vertex.empty() ? name : vertex) + ".vert"}}, {GL_FRAGMENT_SHADER, {name + ".frag"}}},
      variant);
}

void Shaders::draw(const std::string& name, GLsizei vertices, const Variant& variant, const std::string& vertex) {
  use(name, variant, vertex);
  glDrawArrays(GL_TRIANGLES, 0, vertices);
}

void Shaders::fill(const Target& target, const std::string& name, const Variant& variant) {
  target.bind();
  fill_bound(target, name, variant);
}

void Shaders::fill_bound(const Target& target, const std::string& name, const Variant& variant) {
  if (uses_compute_) {
    use(std::vector<Stage>{{GL_COMPUTE_SHADER, {name + ".pixel", "pixel.comp"}}}, variant);
    glBindImageTexture(0, target.texture.name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, target.format);
    glDispatchCompute((target.size.width + 15) / 16, (target.size.height + 7) / 8, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                    GL_TEXTURE_UPDATE_BARRIER_BIT);
    return;
  }
  use({{GL_VERTEX_SHADER, {"screen.vert"}}, {GL_FRAGMENT_SHADER, {name + ".pixel", "pixel.frag"}}}, variant);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace cellglass
