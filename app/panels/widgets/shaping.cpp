#include "app/panels/widgets/shaping.hpp"

#include <fribidi/fribidi.h>
#include <imgui_internal.h>
#include <utf8proc.h>

#include <algorithm>
#include <ranges>
#include <span>
#include <vector>

#include "app/panels/widgets/fonts.hpp"

namespace cellglass {
namespace {

using Characters = std::vector<FriBidiChar>;

/// With each letter and its accents as one character, where Unicode has one. Nothing if the text is not UTF-8.
std::optional<Characters> composed_characters(std::string_view words) {
  Characters characters(4 * words.size());  // no character decomposes into more than four
  auto* const buffer = reinterpret_cast<utf8proc_int32_t*>(characters.data());
  constexpr auto options = UTF8PROC_COMPOSE;
  const utf8proc_ssize_t count = utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(words.data()),
                                                    std::ssize(words), buffer, std::ssize(characters), options);
  if (count < 0) return std::nullopt;
  characters.resize(utf8proc_normalize_utf32(buffer, count, options));
  return characters;
}

std::string for_imgui(std::span<const FriBidiChar> characters) {
  std::string utf8;
  for (const FriBidiChar character : characters) {
    char bytes[5];
    utf8.append(bytes, ImTextCharToUtf8(bytes, Fonts::current().stand_in_for(character)));
  }
  return utf8;
}

/// How many of the characters ImGui would put on their first line; at least one.
FriBidiStrIndex line_length(std::span<const FriBidiChar> characters, float width) {
  constexpr std::size_t longest_line = 2000;
  const std::string utf8 = for_imgui(characters.first(std::min(characters.size(), longest_line)));
  const char* end =
      ImGui::GetFont()->CalcWordWrapPosition(ImGui::GetFontSize(), utf8.data(), utf8.data() + utf8.size(), width);
  return std::max(ImTextCountCharsFromUtf8(utf8.data(), end), 1);
}

/// The spaces that push a line to the right of a column this wide.
std::string indent_for(const std::string& line, float width) {
  const float spare = width - ImGui::CalcTextSize(line.c_str()).x;
  return std::string(static_cast<std::size_t>(std::max(spare / ImGui::GetFontBaked()->GetCharAdvance(' '), 0.0F)), ' ');
}

std::string shaped_paragraph(Characters characters, float wrap_width) {
  const auto count = static_cast<FriBidiStrIndex>(characters.size());
  std::vector<FriBidiCharType> types(count);
  fribidi_get_bidi_types(characters.data(), count, types.data());
  if (std::ranges::none_of(types, [](FriBidiCharType type) { return FRIBIDI_IS_RTL(type); }))
    return for_imgui(characters);

  std::vector<FriBidiBracketType> brackets(count);
  std::vector<FriBidiLevel> levels(count);
  std::vector<FriBidiArabicProp> joins(count);
  FriBidiParType direction = FRIBIDI_PAR_ON;  // that of its first letter
  fribidi_get_bracket_types(characters.data(), count, types.data(), brackets.data());
  if (fribidi_get_par_embedding_levels_ex(types.data(), brackets.data(), count, &direction, levels.data()) == 0)
    return for_imgui(characters);
  fribidi_get_joining_types(characters.data(), count, joins.data());
  fribidi_join_arabic(types.data(), count, levels.data(), joins.data());
  fribidi_shape(FRIBIDI_FLAG_SHAPE_MIRRORING | FRIBIDI_FLAGS_ARABIC, levels.data(), count, joins.data(),
                characters.data());

  const float width = wrap_width - 1;  // so that rounding cannot make ImGui break a line again
  std::string lines;
  for (FriBidiStrIndex start = 0; start < count;) {
    const FriBidiStrIndex length = width > 0 ? line_length(std::span(characters).subspan(start), width) : count;
    if (fribidi_reorder_line(0, types.data(), length, start, direction, levels.data(), characters.data(), nullptr) == 0)
      break;
    const std::string line = for_imgui(std::span(characters).subspan(start, length));
    lines += (start > 0 ? "\n" : "") + (width > 0 && FRIBIDI_IS_RTL(direction) ? indent_for(line, width) : "") + line;
    start += length;
    while (start < count && characters[start] == ' ') ++start;
  }
  return lines;
}

}  // namespace

std::string shaped(std::string_view words, float wrap_width) {
  if (std::ranges::all_of(words, [](unsigned char byte) { return byte < 0x80; })) return std::string(words);
  const std::optional<Characters> characters = composed_characters(words);
  if (!characters) return std::string(words);
  std::string lines;
  for (const auto paragraph : std::views::split(*characters, FriBidiChar{'\n'}))
    lines += shaped_paragraph({paragraph.begin(), paragraph.end()}, wrap_width) + '\n';
  lines.pop_back();
  return lines;
}

}  // namespace cellglass
