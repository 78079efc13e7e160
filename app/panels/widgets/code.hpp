// Source code: monospaced, coloured and numbered, with long lines wrapped.
#pragma once

#include <imgui.h>

#include <glm/glm.hpp>
#include <span>

#include "app/panels/widgets/code_lexer.hpp"

namespace cellglass {

struct Palette;

/// The monospaced type, at a multiple of the usual size, until the end of the scope.
class CodeType {
 public:
  explicit CodeType(float size);
  CodeType(const CodeType&) = delete;
  CodeType& operator=(const CodeType&) = delete;
  ~CodeType() { ImGui::PopFont(); }
};

/// Each has a contrast of at least 4.5 with the palette's panel.
glm::vec4 code_colour(CodeKind kind, const Palette& colours);

/// The width of a column and the height of a row, in the present type.
ImVec2 code_cell();

/// Draws one row of a line in the present type, with column 0 at `corner`.
void draw_code_row(ImVec2 corner, std::string_view line, std::span<const CodeToken> tokens, const CodeRow& row,
                   const Palette& colours);

struct Listing {
  std::string_view text;
  std::size_t first_line = 1;                     ///< the number of the text's first
  std::size_t first_marked = 0, last_marked = 0;  ///< by number; zero for none
  glm::vec4 mark_colour{};
  bool scrolls_to_mark = false;  ///< in this frame
};

/// True once for each thing and size, so that the reader may then scroll away. Each window keeps its own note.
bool is_newly_shown(const std::string& what, ImVec2 size);

/// A region of this size, which scrolls up and down.
void draw_listing(const char* id, ImVec2 size, const Listing& listing, const Palette& colours);

}  // namespace cellglass
