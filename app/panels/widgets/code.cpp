#include "app/panels/widgets/code.hpp"

#include <algorithm>
#include <array>

#include "app/panels/widgets/fonts.hpp"
#include "app/panels/widgets/shaping.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "app/render/palette.hpp"

namespace cellglass {
namespace {

struct WrappedLine {
  std::string_view text;
  std::vector<CodeRow> rows;
  float top, bottom;  ///< from the top of the listing
};

std::vector<WrappedLine> wrapped_lines(std::span<const std::string_view> lines, std::size_t columns, float row_height) {
  std::vector<WrappedLine> wrapped;
  for (const std::string_view line : lines) {
    const float top = wrapped.empty() ? 0 : wrapped.back().bottom;
    std::vector<CodeRow> rows = wrap_line(line, columns);
    const float bottom = top + row_height * static_cast<float>(rows.size());
    wrapped.push_back({line, std::move(rows), top, bottom});
  }
  return wrapped;
}

/// As little as shows all the marked lines or, if they are too many, the first of them. It ends at the top of a line.
float scroll_to_mark(const Listing& listing, std::span<const WrappedLine> lines, float height) {
  const std::size_t first = listing.first_marked - listing.first_line;
  if (first >= lines.size()) return 0;
  const float bottom = lines[std::min(listing.last_marked - listing.first_line + 1, lines.size() - 1)].bottom;
  std::size_t top = 0;
  while (top < first && lines[top].top + height < bottom) ++top;
  return lines[top].top;
}

}  // namespace

CodeType::CodeType(float size) { ImGui::PushFont(Fonts::monospaced(), std::round(em(size))); }

glm::vec4 code_colour(CodeKind kind, const Palette& colours) {
  // From keyword to preprocessor.
  constexpr std::array<std::uint32_t, 8> on_dark{0xC9A0F5, 0x62D0C0, 0xF5C451, 0x86BDF5,
                                                 0xF59E74, 0xA5D677, 0x8E9BAC, 0xF08BAE};
  constexpr std::array<std::uint32_t, 8> on_light{0x7B35C4, 0x08736A, 0x955B00, 0x1660B0,
                                                  0xB8430F, 0x37730F, 0x5F6B7B, 0xB52463};
  if (kind == CodeKind::plain) return colours.ink;
  const std::uint32_t hex = (colours.panel.g < 0.5F ? on_dark : on_light)[static_cast<std::size_t>(kind) - 1];
  return glm::vec4(hex >> 16, hex >> 8 & 255, hex & 255, 255) / 255.0F;
}

ImVec2 code_cell() { return {ImGui::GetFontBaked()->GetCharAdvance('0'), std::round(1.06F * ImGui::GetFontSize())}; }

void draw_code_row(ImVec2 corner, std::string_view line, std::span<const CodeToken> tokens, const CodeRow& row,
                   const Palette& colours) {
  const float advance = code_cell().x;
  std::size_t column = row.indent;
  for (const CodeToken& token : tokens) {
    const std::size_t end = std::min(token.end, row.end);
    for (std::size_t at = std::max(token.begin, row.begin); at < end;) {
      const std::string_view piece = line.substr(at, std::min(line.find('\t', at), end - 1) + 1 - at);
      ImGui::GetWindowDrawList()->AddText(corner + ImVec2(advance * static_cast<float>(column), 0),
                                          packed(code_colour(token.kind, colours)), shaped(piece).c_str());
      column = column_after(piece, column);
      at += piece.size();
    }
  }
}

bool is_newly_shown(const std::string& what, ImVec2 size) {
  const auto hash = static_cast<int>(ImGui::GetID(std::format("{} {} {}", what, size.x, size.y).c_str()));
  return std::exchange(*ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("shown")), hash) != hash;
}

void draw_listing(const char* id, ImVec2 size, const Listing& listing, const Palette& colours) {
  const CodeType type(0.94F);
  const ImVec2 cell = code_cell();
  const std::vector<std::string_view> texts = lines_of_code(listing.text);
  const float numbers = cell.x * static_cast<float>(std::to_string(listing.first_line + texts.size()).size() + 1);
  const float gutter = std::round(numbers + 1.5F * cell.x);
  const float columns = std::max((size.x - gutter - ImGui::GetStyle().ScrollbarSize) / cell.x, 8.0F);
  const std::vector<WrappedLine> lines = wrapped_lines(texts, static_cast<std::size_t>(columns), cell.y);
  const float scroll = scroll_to_mark(listing, lines, size.y);
  const float height = std::floor(size.y / cell.y) * cell.y;
  ImGui::SetNextWindowContentSize({0, std::max(lines.empty() ? 0 : lines.back().bottom, scroll + height)});
  if (listing.scrolls_to_mark) ImGui::SetNextWindowScroll({0, scroll});

  const Region region(id, {size.x, std::max(height, cell.y)});
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 origin = ImGui::GetCursorScreenPos();
  LexerState state;
  for (std::size_t k = 0; k < lines.size(); ++k) {
    const WrappedLine& line = lines[k];
    const std::vector<CodeToken> tokens = lex_line(line.text, state);
    ImVec2 corner = origin + ImVec2(0, line.top);
    const ImVec2 far = origin + ImVec2(size.x, line.bottom);
    if (!ImGui::IsRectVisible(corner, far)) continue;
    const std::size_t number = listing.first_line + k;
    const bool is_marked = number >= listing.first_marked && number <= listing.last_marked;
    if (is_marked) {
      list.AddRectFilled(corner, far, packed(listing.mark_colour, 0.1F));
      list.AddRectFilled(corner, {corner.x + em(0.16F), far.y}, packed(listing.mark_colour));
    }
    const std::string label = std::to_string(number);
    list.AddText(corner + ImVec2(numbers - cell.x * static_cast<float>(label.size()), 0),
                 packed(is_marked ? colours.ink : colours.muted, 0.8F), label.c_str());
    for (const CodeRow& row : line.rows) {
      draw_code_row(corner + ImVec2(gutter, 0), line.text, tokens, row, colours);
      corner.y += cell.y;
    }
  }
}

}  // namespace cellglass
