// The type of an ImGui context: IBM Plex Sans and Source Code Pro, and behind them the system's fonts, which are read
// only when they lack a glyph.
#pragma once

#include <set>
#include <string>

#include "app/render/system_fonts.hpp"

struct ImFont;

namespace cellglass {

class Fonts {
 public:
  Fonts() = default;
  Fonts(const Fonts&) = delete;
  Fonts& operator=(const Fonts&) = delete;

  /// Gives the current context a regular, a semibold and a monospaced font. This must outlive that context.
  void install();
  /// Those of the current context.
  static Fonts& current();
  static ImFont* monospaced();

  /// What to give ImGui for a character. Its own have 16 bits, so a larger one borrows a number from the private range.
  char32_t stand_in_for(char32_t character);
  /// The other way.
  char32_t character_of(char32_t given) const;
  /// For a character that the built-in type lacks, or its stand-in. Nothing if it cannot be drawn.
  std::optional<Glyph> draw(char32_t character, float em, bool bold);

  /// A sentence on what could not be drawn properly since the last call. Each character is told of once.
  std::optional<std::string> take_complaint();
  bool has_read_system_fonts() const { return system_ != nullptr; }

 private:
  void note_missing(char32_t character);

  std::unique_ptr<SystemFonts> system_;
  std::u32string stood_in_for_;
  std::set<char32_t> missing_;
  std::u32string untold_;
  bool drew_unshaped_ = false, told_of_unshaped_ = false;
};

}  // namespace cellglass
