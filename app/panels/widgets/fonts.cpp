#include "app/panels/widgets/fonts.hpp"

#include <imgui_internal.h>
#include <utf8proc.h>

#include <format>
#include <utility>

#include "engine/core/embedded.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_fonts();

namespace {

constexpr char32_t first_stand_in = 0xE000, stand_ins = 0x800;
/// ImGui's size is the height of a line, which in IBM Plex Sans is this many ems.
constexpr float line_in_ems = 1.3F;

/// Devanagari to Sinhala, Tibetan, Myanmar and Khmer, whose letters a font merges and moves by rules of its own.
bool needs_its_fonts_rules(char32_t c) {
  return (c >= 0x900 && c < 0xE00) || (c >= 0xF00 && c < 0x10A0) || (c >= 0x1780 && c < 0x1800);
}

/// ImGui asks for each glyph as it is first used at a size, and for the advance alone if `advance` is given.
bool load_system_glyph(ImFontAtlas* atlas, ImFontConfig* source, ImFontBaked* baked, void* /*data*/, ImWchar character,
                       ImFontGlyph* loaded, float* advance) {
  const float density = baked->RasterizerDensity;
  const std::optional<Glyph> glyph =
      static_cast<Fonts*>(atlas->UserData)
          ->draw(character, baked->Size * density / line_in_ems, baked->ContainerFont == atlas->Fonts[1]);
  if (!glyph) return false;
  *(advance != nullptr ? advance : &loaded->AdvanceX) = glyph->advance / density;
  if (advance != nullptr) return true;
  loaded->Codepoint = character;
  if (glyph->coverage.empty()) return true;

  loaded->PackId = ImFontAtlasPackAddRect(atlas, glyph->size.width, glyph->size.height);
  if (loaded->PackId == ImFontAtlasRectId_Invalid) return false;
  loaded->Visible = 1;
  loaded->X0 = static_cast<float>(glyph->left) / density;
  loaded->Y0 = static_cast<float>(glyph->top) / density + std::round(baked->Ascent);
  loaded->X1 = loaded->X0 + static_cast<float>(glyph->size.width) / density;
  loaded->Y1 = loaded->Y0 + static_cast<float>(glyph->size.height) / density;
  ImFontAtlasBakedSetFontGlyphBitmap(atlas, baked, source, loaded, ImFontAtlasPackGetRect(atlas, loaded->PackId),
                                     glyph->coverage.data(), ImTextureFormat_Alpha8, glyph->size.width);
  return true;
}

const ImFontLoader& system_loader() {
  static const ImFontLoader loader = [] {
    ImFontLoader made;
    made.Name = "system fonts";
    made.FontBakedLoadGlyph = load_system_glyph;
    return made;
  }();
  return loader;
}

}  // namespace

void Fonts::install() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.UserData = this;
  ImFontConfig built_in;
  built_in.FontDataOwnedByAtlas = false;
  ImFontConfig behind_it;
  behind_it.MergeMode = true;
  behind_it.FontLoader = &system_loader();
  for (const EmbeddedFile& font : embedded_fonts()) {
    atlas.AddFontFromMemoryTTF(const_cast<char*>(font.bytes.data()), static_cast<int>(font.bytes.size()), 0, &built_in);
    atlas.AddFont(&behind_it);
  }
}

Fonts& Fonts::current() { return *static_cast<Fonts*>(ImGui::GetIO().Fonts->UserData); }

ImFont* Fonts::monospaced() { return ImGui::GetIO().Fonts->Fonts.back(); }

char32_t Fonts::stand_in_for(char32_t character) {
  if (character <= IM_UNICODE_CODEPOINT_MAX && character - first_stand_in >= stand_ins) return character;
  const std::size_t place = std::min(stood_in_for_.find(character), stood_in_for_.size());
  if (place == stand_ins) {
    note_missing(character);
    return IM_UNICODE_CODEPOINT_INVALID;
  }
  if (place == stood_in_for_.size()) stood_in_for_ += character;
  return first_stand_in + static_cast<char32_t>(place);
}

char32_t Fonts::character_of(char32_t given) const {
  return given - first_stand_in < stood_in_for_.size() ? stood_in_for_[given - first_stand_in] : given;
}

std::optional<Glyph> Fonts::draw(char32_t character, float em, bool bold) {
  if (character == '\t') return std::nullopt;  // ImGui makes one from spaces
  character = character_of(character);
  const utf8proc_property_t& property = *utf8proc_get_property(static_cast<utf8proc_int32_t>(character));
  if (property.ignorable != 0 || property.category == UTF8PROC_CATEGORY_CC) return Glyph{};

  if (!system_) system_ = std::make_unique<SystemFonts>();
  std::optional<Glyph> glyph = system_->draw(character, em, bold);
  if (!glyph) note_missing(character);
  drew_unshaped_ |= glyph && needs_its_fonts_rules(character);
  return glyph;
}

void Fonts::note_missing(char32_t character) {
  if (missing_.insert(character).second) untold_ += character;
}

std::optional<std::string> Fonts::take_complaint() {
  constexpr std::size_t most_named = 6;
  std::string complaint;
  if (const std::u32string untold = std::exchange(untold_, {}); !untold.empty()) {
    for (const char32_t character : untold.substr(0, most_named))
      complaint += std::format("{}U+{:04X}", complaint.empty() ? "" : ", ", static_cast<std::uint32_t>(character));
    if (untold.size() > most_named) complaint += std::format(" and {} more", untold.size() - most_named);
    complaint = "Cannot draw " + complaint + ": install a font that covers them, such as one of the Noto family.";
  }
  if (drew_unshaped_ && !std::exchange(told_of_unshaped_, true)) {
    complaint += complaint.empty() ? "" : " ";
    complaint += "Indic, Tibetan, Myanmar and Khmer text is drawn letter by letter, and may read wrongly.";
  }
  return complaint.empty() ? std::nullopt : std::optional(complaint);
}

}  // namespace cellglass
