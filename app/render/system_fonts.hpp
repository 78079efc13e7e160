// Glyphs from the fonts that are installed, for characters that the built-in type lacks.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "app/render/size.hpp"

namespace cellglass {

/// In pixels, from where the pen stands on the baseline, with y downwards.
struct Glyph {
  float advance = 0;
  int left = 0, top = 0;
  Size size;
  std::vector<std::uint8_t> coverage;  ///< rows from the top
};

/// Making one lists the fonts, which reads every font file unless fontconfig's cache is up to date.
class SystemFonts {
 public:
  SystemFonts();
  SystemFonts(const SystemFonts&) = delete;
  SystemFonts& operator=(const SystemFonts&) = delete;
  ~SystemFonts();

  /// Nothing if no font has an outline for the character. `em` is the type's size in pixels.
  std::optional<Glyph> draw(char32_t character, float em, bool bold);

 private:
  struct Libraries;
  std::unique_ptr<Libraries> libraries_;
};

}  // namespace cellglass
