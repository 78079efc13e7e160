// The programs in shaders/, each built when it is first used.
#pragma once

#include <map>

#include "app/render/gl.hpp"

namespace cellglass {

/// What a shader's preprocessor is told. A software renderer runs both sides of every branch, so these are no uniforms.
struct Variant {
  int pass = 0;
  int occlusion_taps = 0, blur_taps = 0;
  bool shadows = false, floor = false, birds = false;

  auto operator<=>(const Variant&) const = default;
};

class Shaders {
 public:
  /// A data-centre GPU runs fragment shaders on only a few of its multiprocessors, but compute shaders on all. A
  /// software renderer is quicker at fragment shaders, since its depth test skips whole blocks of pixels.
  explicit Shaders(bool uses_compute) : uses_compute_(uses_compute) {}

  /// NAME.vert with NAME.frag, unless another vertex shader is named.
  void use(const std::string& name, const Variant& variant = {}, const std::string& vertex = "");
  void draw(const std::string& name, GLsizei vertices, const Variant& variant = {}, const std::string& vertex = "");
  /// Sets each pixel of the target by NAME.pixel.
  void fill(const Target& target, const std::string& name, const Variant& variant = {});
  /// The same for a target that is bound already, perhaps with a depth test that spares pixels which need nothing.
  void fill_bound(const Target& target, const std::string& name, const Variant& variant = {});

 private:
  using Stage = std::pair<GLenum, std::vector<std::string>>;
  void use(const std::vector<Stage>& stages, const Variant& variant);

  bool uses_compute_;
  std::map<std::pair<std::vector<Stage>, Variant>, GlObject> programs_;
};

}  // namespace cellglass
